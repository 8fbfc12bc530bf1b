import { mount } from 'svelte';
import { approvalLine, dismiss, watch } from '../api/window';
import '../theme.css';
import Page from './Page.svelte';
import { Queue } from './queue.svelte';

const queue = new Queue(approvalLine, dismiss);
void watch('approval')(
  () => queue.refresh(),
  (id) => queue.raise(id),
);
mount(Page, { target: document.body.appendChild(document.createElement('main')), props: { queue } });
