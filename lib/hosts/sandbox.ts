import { type Access, checkAccess, type Files, type Host } from "../core/host.ts";

/** Gives the reason why a path must not be used so, if there is one. */
export type AccessRule = (access: Access, path: string) => string | undefined;

/** A host whose files are those of another, as far as a rule allows. */
export function sandboxed(host: Host, rule: AccessRule): Host {
  const inner = host.files;
  const refusal: AccessRule = (access, path) => inner.refusal(access, path) ?? rule(access, path);
  const checked = (access: Access, path: string) => (checkAccess({ refusal }, access, path), path);
  /** Temporary files lie beside a file that is allowed, even where no other may. */
  const created = new Set<string>();
  const own = (path: string) => created.delete(path) ? path : checked("write", path);
  const files: Files = {
    ...inner,
    refusal,
    stat: (path) => inner.stat(checked("look", path)),
    list: (folder) => inner.list(checked("look", folder)),
    open: async (path, access) =>
      await inner.open(checked(access === "lock" ? "write" : access, path), access),
    create(path, options) {
      checked("write", options.target);
      const file = inner.create(path, options);
      created.add(path);
      return file;
    },
    rename(from, to) {
      inner.rename(created.has(from) ? from : checked("write", from), checked("write", to));
      created.delete(from);
    },
    remove: (path) => inner.remove(own(path)),
    makeFolder: (path) => inner.makeFolder(checked("make folder", path)),
  };
  return { ...host, files };
}
