/** The colours that theme.css gives to `data-tone`. */
export type Tone = 'plain' | 'accent' | 'good' | 'warning' | 'danger';
