import { type Content, type Markup, markup } from "./markup.ts";
import { formatNumber } from "./parts.ts";

export interface Axis {
  label: string;
  /** Ascending. The first and the last are the ends of the axis. */
  ticks: number[];
}

export type Point = [x: number, y: number];

/** Places things by percentages, so that a chart fits any width while its text and marks keep their size. */
export class Plot {
  constructor(readonly x: Axis, readonly y: Axis) {}

  #left(value: number): number {
    return percentAlong(this.x, value);
  }

  #top(value: number): number {
    return Number((100 - percentAlong(this.y, value)).toFixed(1));
  }

  line(style: string, points: Point[]): Markup {
    const path = points.map(([x, y]) => `${this.#left(x)},${this.#top(y)}`);
    // A lone point is drawn twice, which the round cap turns into a dot.
    return markup`<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline class="line ${style}"
      points="${(path.length === 1 ? [...path, ...path] : path).join(" ")}"/></svg>`;
  }

  at([x, y]: Point, shape: Content): Markup {
    return markup`<svg x="${this.#left(x)}%" y="${this.#top(y)}%">${shape}</svg>`;
  }

  figure(title: string, drawing: Content, legend: Content): Markup {
    const rows = this.y.ticks.map((tick) => {
      const y = `${this.#top(tick)}%`;
      return markup`<line class="grid" x2="100%" y1="${y}" y2="${y}"/>
        <text x="-8" y="${y}" dy="4" text-anchor="end">${tick}</text>`;
    });
    const columns = this.x.ticks.map((tick) =>
      markup`<text x="${this.#left(tick)}%" y="100%" dy="18" text-anchor="middle">${formatNumber(tick)}</text>`
    );
    return markup`<figure><figcaption>${title}</figcaption>
      <div class="plot"><svg role="img" aria-label="${title}: ${this.y.label} against ${this.x.label}">${rows}${columns}
      <text x="50%" y="100%" dy="34" text-anchor="middle">${this.x.label}</text>
      <svg x="-40" y="50%"><text transform="rotate(-90)" text-anchor="middle">${this.y.label}</text></svg>
      ${drawing}</svg></div><ul class="legend">${legend}</ul></figure>`;
  }
}

function percentAlong({ ticks }: Axis, value: number): number {
  const low = Math.min(...ticks);
  const high = Math.max(...ticks);
  return Number((100 * (value - low) / (high - low)).toFixed(1));
}

export function shapeKey(shape: Markup, label: string): Markup {
  return markup`<li><svg viewBox="-12 -6 24 12" aria-hidden="true">${shape}</svg>${label}</li>`;
}

export function lineKey(style: string, label: string): Markup {
  return shapeKey(markup`<path class="line ${style}" d="M-11 0h22"/>`, label);
}
