export const bytesPerMb: number = 1024 * 1024;
export const maxChapterMb: number = 5;
export const maxCellOutputMb: number = 20;
/** For images, included sources and `file()`. */
export const maxFileMb: number = 100;
/** For each of a report's three files, when it is built and when it is verified. */
export const maxPageMb: number = 200;
