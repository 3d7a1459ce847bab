import { Icon, IconButton } from '../controls';
import { request } from '../extension';
import { chips, failure, focusRequests, toolChoice } from '../state';

const LARGEST_MB = 20;
const CHOICES = { none: 'No tools', any: 'Must use a tool' };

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
  for (const file of transfer.files) attach(file);
}

function attach(file: File): void {
  const { name, size } = file;
  const type = file.type === 'application/pdf' ? 'document' : /^image\/(png|jpeg|gif|webp)$/.test(file.type) && 'image';
  if (!type) failure.value = `${name} is not a PNG, JPEG, GIF, WebP or PDF. Type @ to attach a text file.`;
  else if (size > LARGEST_MB * 1e6) failure.value = `${name} is over ${LARGEST_MB} MB.`;
  else {
    const reader = new FileReader();
    reader.onload = () => request('paste', { name, type, base64: (reader.result as string).split(',')[1] ?? '' });
    reader.onerror = () => (failure.value = `${name} could not be read.`);
    reader.readAsDataURL(file);
  }
}
