// A widget's props are often long and repetitive, so the page holds them compressed.
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";

export function packProps(props: unknown): string {
  return btoa(strFromU8(deflateSync(strToU8(JSON.stringify(props))), true));
}

export function unpackProps(packed: string): unknown {
  return JSON.parse(strFromU8(inflateSync(strToU8(atob(packed), true))));
}
