import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/**
 * Runs `visit` on a page of a headless Chromium that is offline.
 * @template Result
 * @param {(page: import("playwright-core").Page) => Promise<Result>} visit
 */
export async function inBrowser(visit) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error("Chromium is not installed: run scripts/test, which installs it");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    return await visit(await browser.newPage({ offline: true }));
  } finally {
    await browser.close();
  }
}
