/** Bounds what a walk holds in memory, and keeps a page's insert under both engines' limits on parameters. */
const PAGE_ROWS = 500;

/** Reads, in key order, up to `limit` rows whose key comes after that of `last`. `last` is absent for the first page. */
export type ReadPage<Row> = (last: Row | undefined, limit: number) => Promise<Row[]>;

/** Walks a query by its key, so that a late page costs no more than the first. No page is empty. */
export async function* pages<Row>(readPage: ReadPage<Row>, pageRows: number = PAGE_ROWS): AsyncGenerator<Row[]> {
  let last: Row | undefined;
  while (true) {
    const rows = await readPage(last, pageRows);
    if (rows.length > 0) yield rows;
    if (rows.length < pageRows) return;
    last = rows.at(-1);
  }
}

/** The same walk, one row at a time. */
export async function* rowsOfPages<Row>(readPage: ReadPage<Row>, pageRows: number = PAGE_ROWS): AsyncGenerator<Row> {
  for await (const rows of pages(readPage, pageRows)) yield* rows;
}
