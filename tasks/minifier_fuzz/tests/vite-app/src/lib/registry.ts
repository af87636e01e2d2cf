export const pages = new Map<string, Function>();

export function register(page: Function): void {
  pages.set(page.name, page);
}
