import { Icon, IconButton } from '../controls';
import { request } from '../extension';
import { chips, failure, focusRequests, toolChoice } from '../state';

const LARGEST_MB = 20;
const CHOICES = { none: 'No tools', any: 'Must use a tool' };

/** Resolves when all that was chosen or pasted has arrived, so that a quick Enter leaves nothing behind. */
export let attached: Promise<unknown> = Promise.resolve();

export function awaitAttachment(arrival: Promise<unknown>): void {
  attached = Promise.all([attached, arrival]);
}

export function Chips() {
  const choice = toolChoice.value;
  if (chips.value.length === 0 && choice === 'auto') return null;
  return (
    <ul class="plain chips" aria-label="Attached">
      {chips.value.map(({ id, label, icon }) => (
        <Chip key={id} label={label} icon={icon} remove={() => request('detach', { id })} />
      ))}
      {choice !== 'auto' && (
        <Chip
          label={typeof choice === 'object' ? `Must use ${choice.tool}` : CHOICES[choice]}
          icon="tools"
          remove={() => (toolChoice.value = 'auto')}
        />
      )}
    </ul>
  );
}

function Chip({ label, icon, remove }: { label: string; icon: string; remove: () => unknown }) {
  return (
    <li class="chip" title={label}>
      <Icon name={icon} />
      <span class="clipped">{label}</span>
      <IconButton icon="close" label={`Remove ${label}`} onClick={() => [remove(), focusRequests.value++]} />
    </li>
  );
}

/** Attaches what was pasted or dropped. */
export function attachFiles(event: Event, transfer: DataTransfer | null): void {
  // Office programs put a picture of the copied text beside the text.
  if (!transfer?.files.length || transfer.types.includes('text/rtf')) return;
  event.preventDefault();
  for (const file of transfer.files) awaitAttachment(attach(file));
}

async function attach(file: File): Promise<void> {
  const { name, size } = file;
  const type = file.type === 'application/pdf' ? 'document' : /^image\/(png|jpeg|gif|webp)$/.test(file.type) && 'image';
  if (!type) failure.value = `${name} is not a PNG, JPEG, GIF, WebP or PDF. Type @ to attach a text file.`;
  else if (size > LARGEST_MB * 1e6) failure.value = `${name} is over ${LARGEST_MB} MB.`;
  else {
    const reader = new FileReader();
    reader.readAsDataURL(file);
    await new Promise((resolve) => (reader.onloadend = resolve));
    if (typeof reader.result !== 'string') failure.value = `${name} could not be read.`;
    else await request('paste', { name, type, base64: reader.result.split(',')[1] ?? '' });
  }
}
