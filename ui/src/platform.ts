/** Windows puts a dialog's action first; macOS and GNOME put it last. */
export const actionFirst = navigator.userAgent.includes('Windows');
