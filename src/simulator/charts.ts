export interface ImageQuestion {
  image: Buffer;
  /** The text of all messages. */
  prompt: string;
  /** The size that the model sees the image at. */
  width: number;
  height: number;
  model: string;
  seed: number;
}

export function answerImageQuestion({ width, height }: ImageQuestion): string {
  return `I cannot make out this image at ${width} by ${height} pixels.`;
}
