let firstPressed: Element | null = null;

/**
 * Makes a double click on a button one press. Its second click would send a request twice, or hit whatever has
 * taken the button's place. An icon such as Zoom in or Undo is meant to be pressed in quick runs, and still can be.
 */
export function dropSecondClick(event: MouseEvent) {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (event.detail <= 1) firstPressed = button;
  else if (button && !(button === firstPressed && button.matches(".icon-button"))) {
    event.preventDefault();
    event.stopPropagation();
  }
}
