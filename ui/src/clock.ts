import { createSubscriber } from 'svelte/reactivity';

const subscribe = createSubscriber((update) => {
  const timer = setInterval(update, 1000);
  return () => clearInterval(timer);
});

/** Unix seconds. Whatever shows it is drawn again each second. */
export function now(): number {
  subscribe();
  return Date.now() / 1000;
}
