/** Hears what the extension posts. Any frame in the window can post to a page, an app's too, but not from its origin. */
export function listen<Message>(receive: (message: Message) => void): void {
  window.addEventListener('message', ({ origin, data }: MessageEvent<Message>) => {
    if (origin === window.origin) receive(data);
  });
}
