// Edits of the tree that are not yet applied. They last as long as the tab, and the service says what they would do.

import { change, get, post } from "./api.js";

const KEY = `draft:${location.pathname}`;

export class Draft {
  /** `base` is the revision that the editor has seen. `texts` say what the edits did when last previewed. */
  #kept = JSON.parse(sessionStorage.getItem(KEY)) ?? { base: 0, edits: [], texts: [] };
  outline; // The tree with the edits made.
  changes = []; // One for each edit.
  misfit; // Why the edits no longer fit the stored tree, if they do not.

  get edits() {
    return this.#kept.edits;
  }

  async load() {
    try {
      await this.#become(this.edits);
    } catch (error) {
      if (error.status !== 400 || !this.edits.length) throw error;
      await this.#misfit(this.#kept, error);
    }
  }

  /** Throws, and stays as it was, if the service refuses them. */
  add = (edits) => this.#become([...this.edits, ...edits]);

  /** The rest may depend on it. They are kept all the same, so that they can be removed in any order. */
  async remove(position) {
    const [edits, texts] = [this.edits, this.#kept.texts].map((all) => all.toSpliced(position, 1));
    await this.#become(edits).catch((error) => {
      if (error.status !== 400) throw error;
      return this.#misfit({ ...this.#kept, edits, texts }, error);
    });
  }

  discard = () => this.#become([]);

  /** If others have edited the tree since `base`, nothing is stored, and it returns what they did. */
  async apply() {
    try {
      await change("tree", this.#kept.base, { edits: this.edits });
    } catch (error) {
      if (error.status !== 409) throw error;
      const { revision, entries } = await get("edit/history", { size: 1000 });
      const theirs = entries.filter((entry) => entry.revision > this.#kept.base && entry.is_of_tree);
      await this.load();
      this.#keep({ ...this.#kept, base: revision });
      return theirs;
    }
    this.#keep({ base: 0, edits: [], texts: [] });
    return null;
  }

  async #become(edits) {
    const { outline, changes } = edits.length
      ? await post("edit/preview", { edits })
      : { outline: await get("edit/tree"), changes: [] };
    Object.assign(this, { outline, changes, misfit: undefined });
    // A preview shows others' later edits too, but unremarked, so it does not count as seeing them.
    this.#keep({ base: edits.length ? this.#kept.base : outline.revision, edits, texts: changes.map(({ text }) => text) });
  }

  async #misfit(kept, { detail }) {
    const changes = kept.texts.map((text) => ({ text }));
    Object.assign(this, { outline: await get("edit/tree"), changes, misfit: detail });
    this.#keep(kept);
  }

  #keep(kept) {
    this.#kept = kept;
    sessionStorage.setItem(KEY, JSON.stringify(kept));
  }
}
