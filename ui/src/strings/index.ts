// Every word that the pages say themselves. Summaries, reasons and errors come from the engine.
import { activity } from './activity';
import { automation } from './automation';
import { pages } from './pages';
import { policy } from './policy';
import { requests } from './requests';
import { wizard } from './wizard';

export const strings = { ...requests, ...pages, activity, automation, policy, wizard };
