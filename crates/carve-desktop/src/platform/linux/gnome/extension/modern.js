// The entry point for GNOME 45 and later.

import * as keyboards from "resource:///org/gnome/shell/misc/keyboardManager.js";
import * as main from "resource:///org/gnome/shell/ui/main.js";

import { Service } from "./service.js";

export default class Extension {
  enable() {
    this.service = new Service(main, keyboards);
  }

  disable() {
    this.service?.stop();
    this.service = undefined;
  }
}
