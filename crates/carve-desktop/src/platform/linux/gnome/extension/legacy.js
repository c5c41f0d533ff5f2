// The entry point for GNOME 43 and 44, whose own code is not in modules.

/** @param {{path: string}} extension */
// oxlint-disable-next-line no-unused-vars -- the shell calls it
function init({ path }) {
  /** @type {Promise<import("./service.js").Service | void>} */
  let service = Promise.resolve();
  return {
    enable() {
      service = service
        .then(() => import(`file://${path}/service.js`))
        .then(({ Service }) => new Service(imports.ui.main, imports.misc.keyboardManager))
        .catch(console.error);
    },
    disable() {
      service = service.then((it) => it?.stop());
    },
  };
}
