import type { ComponentChildren } from 'preact';
import type { Answer } from '../../protocol/questions';
import { Icon } from '../controls';
import { request } from '../extension';
import { focusRequests } from '../state';

export function answer(questionId: string, given: Answer): void {
  void request('answer', { questionId, answer: given });
  // The card is about to go, and would take the keyboard's place with it.
  focusRequests.value++;
}

/** A click handler. The second click of a double click would land on the card that has taken this one's place. */
export const deliberately = (act: () => void) => (event: MouseEvent) => event.detail < 2 && act();

interface CardProps {
  icon: string;
  title: ComponentChildren;
  children: ComponentChildren;
  buttons: ComponentChildren;
}

/** Never takes focus, so no keystroke meant for something else can answer it. Only its middle scrolls. */
export function Card({ icon, title, children, buttons }: CardProps) {
  return (
    <section class="card">
      <h2 class="line">
        <Icon name={icon} />
        <span>{title}</span>
      </h2>
      <div class="stack middle" tabIndex={0}>
        {children}
      </div>
      <div class="stack">{buttons}</div>
    </section>
  );
}
