// Installs the package into an empty folder, as a user would.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** Without what `npm run` sets, which would point a nested npm back at this project. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_local_prefix|package_|lifecycle_)/.test(name)),
);

/** Runs a program and returns its standard output. A failure shows both of its outputs. */
export function execute(cwd, program, ...parameters) {
  try {
    return execFileSync(program, parameters, { cwd, env, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** Builds and packs the project into `folder`, and returns the tarball's path. */
export function packTarball(folder) {
  execute(".", "npm", "pack", "--pack-destination", folder);
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".tgz"))!,
  );
}

/** Commits the working tree, with nothing built, to a repository in `folder`, and returns its URL. */
export function commitCopy(folder) {
  const repository = join(folder, "repository");
  const paths = execute(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const path of paths.filter(existsSync)) cpSync(path, join(repository, path));
  const git = (...parameters) => execute(repository, "git", "-c", "user.name=test", "-c", "user.email=", ...parameters);
  git("init");
  git("add", "--all");
  git("commit", "--no-gpg-sign", "--message", "The working tree");
  return `git+${pathToFileURL(repository)}`;
}

/** Makes an app in `folder` that depends on nothing but the package, and returns its path. */
export function installApp(folder, specifier) {
  const app = join(folder, "app");
  mkdirSync(app);
  writeFileSync(join(app, "package.json"), JSON.stringify({ private: true, type: "module" }));
  execute(app, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", specifier);
  return app;
}
