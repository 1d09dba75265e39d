// The report's page uses these too, so this file must run in a browser.

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function percent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}
