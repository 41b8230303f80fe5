// Jest with jsdom has no global text codecs, so the CommonJS bundle imports them.
export { TextDecoder, TextEncoder } from "node:util";
