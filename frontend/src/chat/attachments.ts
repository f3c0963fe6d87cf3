import type { Info, WholeFile } from "../api/types";
import { t } from "../words";

export interface Attachment {
  name: string;
  /** In base64. */
  data: string;
  /** Its media type, if it is an image. */
  imageType: string | null;
}

const MIB = 1024 * 1024;
const ROOM_FOR_TEXT = MIB;
const READ_BY_SERVER = /^image\/(png|jpeg|gif|bmp)$/;
const READ_BY_BROWSERS = /^image\/(webp|avif|heic|heif|tiff|jxl)$/;
/** In base64. */
const IMAGE_BEGINNINGS = { "image/png": "iVBORw0KGg", "image/jpeg": "/9j/", "image/gif": "R0lGOD" };

/** If this browser cannot decode it either, the file goes as it is, and the server names the remedy. */
async function asPng(file: File): Promise<File> {
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap) return file;
  const scale = Math.min(1, 2048 / Math.max(bitmap.width, bitmap.height)); // The model is shown no more.
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const name = `${file.name.replace(/\.\w+$/, "")}.png`;
  return new File([await canvas.convertToBlob()], name, { type: "image/png" });
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(";base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(t.unreadable(file.name)));
    reader.readAsDataURL(file);
  });
}

/** Of one that the server gives back, which tells no type. */
export function asAttachment({ name, data }: WholeFile): Attachment {
  const imageType = Object.entries(IMAGE_BEGINNINGS).find(([, start]) => data.startsWith(start))?.[0];
  return { name, data, imageType: imageType ?? null };
}

/** Throws, before anything is read, if the file would take the message over a limit. */
export async function readAttachment(
  picked: File,
  others: Attachment[],
  limits: Info["limits"],
): Promise<Attachment> {
  if (others.length >= limits.attachments) throw new Error(t.tooManyFiles(limits.attachments));
  const room = ((limits.body_bytes - ROOM_FOR_TEXT) * 3) / 4;
  const taken = others.reduce((sum, { data }) => sum + (data.length * 3) / 4, 0);
  if (taken + picked.size > room) throw new Error(t.tooLarge(picked.name, Math.floor(room / MIB)));
  const file = READ_BY_BROWSERS.test(picked.type) ? await asPng(picked) : picked;
  const imageType = READ_BY_SERVER.test(file.type) ? file.type : null;
  return { name: file.name, data: await base64Of(file), imageType };
}
