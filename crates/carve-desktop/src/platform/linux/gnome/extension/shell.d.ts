// What GNOME Shell provides. Its objects are made at run time, and differ by release.

declare module "gi://*";
declare module "resource://*";
declare const global: any;
declare const imports: any;
