import { isTauri } from '@tauri-apps/api/core';
import { mount } from 'svelte';
import { browser } from '../api/browser';
import { mainWindow } from '../api/window';
import '../theme.css';
import App from './App.svelte';
import { Session } from './session.svelte';

mount(App, { target: document.body, props: { session: new Session(isTauri() ? mainWindow : browser) } });
