import { mount } from 'svelte';
import { connect } from '../api/host';
import '../theme.css';
import Page from './Page.svelte';
import { Queue } from './queue.svelte';

const host = connect();
document.documentElement.dataset.surface = host.surface;
mount(Page, { target: document.body, props: { queue: new Queue(host) } });
