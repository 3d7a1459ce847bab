import { useEffect, useState } from 'preact/hooks';

/** What `fetch` last resolved to. It is called again when `inputs` change, and a late answer is ignored. */
export function useFetched<T>(fetch: () => Promise<T>, inputs: unknown[]): T | undefined {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    let wanted = true;
    void fetch().then((fetched) => wanted && setValue(fetched));
    return () => void (wanted = false);
  }, inputs);
  return value;
}
