import { crc32, deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { notebook, project } from "../../testing/project.ts";

const hex = (text) => Buffer.from(text.replace(/\s/g, ""), "hex");
const number = (write, size, value) => {
  const bytes = Buffer.alloc(size);
  bytes[write](value);
  return bytes;
};

/** Exif data whose only tag is a latitude of so many degrees. */
const exif = (degrees) =>
  hex(`4d4d002a00000008 0001 882500040000 00010000001a 00000000
    0001 000200050000 00030000002c 00000000
    000000${degrees}00000001 0000000000000001 0000000000000001`);

function jpeg(header, data) {
  const body = Buffer.concat([Buffer.from(header), data]);
  return Buffer.concat([
    hex("ffd8 ffe1"),
    number("writeUInt16BE", 2, body.length + 2),
    body,
    hex("ffda0002 ffd9"),
  ]);
}

function png(type, data) {
  const chunk = (name, bytes) => {
    const body = Buffer.concat([Buffer.from(name), bytes]);
    return Buffer.concat([
      number("writeUInt32BE", 4, bytes.length),
      body,
      number("writeUInt32BE", 4, crc32(body)),
    ]);
  };
  const header = chunk("IHDR", hex("00000001 00000001 0800000000"));
  return Buffer.concat([
    hex("89504e470d0a1a0a"),
    header,
    chunk(type, data),
    chunk("IEND", hex("")),
  ]);
}

function webp(data) {
  const size = (extra) => number("writeUInt32LE", 4, data.length + extra);
  return Buffer.concat([Buffer.from("RIFF"), size(12), Buffer.from("WEBPEXIF"), size(0), data]);
}

const xmp = `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:GPSLatitude="48,8.5N"/></rdf:RDF></x:xmpmeta>`;
const profile = Buffer.concat([Buffer.from("Exif\0\0"), exif("30")]);
const compressed = Buffer.concat([
  Buffer.from("Raw profile type exif\0\0"),
  deflateSync(`\nexif\n${String(profile.length).padStart(8)}\n${profile.toString("hex")}\n`),
]);

test.each([
  ["![](p.jpg)", "p.jpg", jpeg("Exif\0\0", exif("30"))],
  ["[A download](p.jpg)", "p.jpg", jpeg("Exif\0\0", exif("30"))],
  [
    '<img src="xmp.jpg" alt="">',
    "xmp.jpg",
    jpeg("http://ns.adobe.com/xap/1.0/\0", Buffer.from(xmp)),
  ],
  ["![](p.png)", "p.png", png("eXIf", exif("30"))],
  ["![](compressed.png)", "compressed.png", png("zTXt", compressed)],
  ["![](p.webp)", "p.webp", webp(exif("30"))],
])("%s stops the build if the photo records a place", async (text, name, bytes) => {
  expect(await project({ "1-a.md": text, [name]: bytes }).failure()).toContain(
    `${name}: This image records a place (GPSLatitude)`,
  );
});

const photo = jpeg("Exif\0\0", exif("30"));
const photoUrl = `data:image/jpeg;base64,${photo.toString("base64")}`;

test.each([
  ["a widget's CSS", notebook('widget("./w.ts", { fallback: "<svg/>" });'), "p.jpg"],
  ["a data URL", `![](${photoUrl})`, "1-a.md"],
  ["a style", `<p style="background: url(${photoUrl})">Text</p>`, "1-a.md"],
])("a photo in %s is checked too", async (_, text, name) => {
  const widget = {
    "w.ts": 'import "./w.css"; export default () => {};',
    "w.css": "p { background: url(./p.jpg) }",
  };
  expect(await project({ "1-a.md": text, "p.jpg": photo, ...widget }).failure()).toContain(
    `${name}: This image records a place`,
  );
});

test("a photo inside an SVG file is checked too, with the line breaks of a drawing program", async () => {
  const href = photoUrl.replace(/(?<=base64,.{8})/, "&#10;");
  const files = { "1-a.md": "![](d.svg)", "d.svg": `<svg><image href="${href}"/></svg>` };
  expect(await project(files).failure()).toContain("This image records a place");
});

test("the start of a data URL in prose is no photo", async () => {
  const { html } = await project("`data:image/png;base64,iVBORw0KGgoAAAANSUhEUg...`").build();
  expect(html).toContain("iVBORw0KGgoAAAANSUhEUg...");
});

test("a photo with an empty location, or with none, is published as it is", async () => {
  const files = { "a.jpg": jpeg("Exif\0\0", exif("00")), "b.png": png("IDAT", hex("00")) };
  const { html } = await project({ "1-a.md": "![](a.jpg) ![](b.png)", ...files }).build();
  for (const bytes of Object.values(files)) expect(html).toContain(bytes.toString("base64"));
});
