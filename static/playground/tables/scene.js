// What kind of data is on show.
import { state } from "../store.js";

/** @import { Scene } from "../types.js" */
/** @import { TableScene } from "./types.js" */

export const tableScene = () => /** @type {(Omit<Scene, "columns"> & TableScene) | null} */ (state.scene);

export const isTable = () => (state.scene?.rows.available ?? null) !== null;

/** A point on the map must say everything about its row. @param {Scene | null} scene */
export function canDrawOn(scene) {
  if (!scene) return false;
  const { axes, height, held } = scene.plane;
  const offMap = scene.columns.filter(({ name, usable }) => usable && name !== scene.target.name && !axes.some((axis) => axis.name === name));
  return !offMap.length && !Object.keys(held).length && !axes.some((axis) => axis.categories) && !(height && scene.target.classes);
}
