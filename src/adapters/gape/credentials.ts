/** Drops the user, password and query of each URL in the text: any of them may be a token. */
export function withoutCredentials(text: string): string {
  return text.replace(
    /:\/\/\S+/g,
    (url) => url.replace(/^:\/\/(?:[^/]*:(?!\d+\/)[^@]*@(?:[^/]*@)?|[^/]*@)/, "://").replace(/\?[^#]*/, ""),
  );
}
