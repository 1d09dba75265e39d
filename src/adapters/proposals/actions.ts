// Recognises the names and commands that publish, deploy or migrate, and the tools that a project's files show.
import { parseJsonc } from "../../platform/jsonc.ts";
import { asTable, stringsIn } from "../gape/manifests/manifest.ts";
import { parseToml } from "../gape/manifests/toml.ts";
import { fileNameOf } from "../shell/command.ts";
import { memberFolders, packageMembers } from "./members.ts";
import { managerOf } from "./node.ts";
import type { Project } from "./project.ts";

export type ActionKind = "publish" | "deploy" | "migrate";

export interface Action {
  kind: ActionKind;
  /** Spellings of one action, each as its leading words. */
  command: string[];
  /** Patterns of the files that may hold its version or its migrations. */
  files?: string[];
}

const KIND_BY_WORD = new Map<string, ActionKind>([
  ["publish", "publish"],
  ["release", "publish"],
  ["deploy", "deploy"],
  ["migrate", "migrate"],
]);

/** Such a word shows that the script only prepares, inspects or undoes the action. */
const OTHER_WORK = new RegExp(
  "^(pre|post|prepare|build|dry|dryrun|check|verify|validate|lint|tests?|status|list|notes|changelog|" +
    "create|new|make|generate|dev|local|down|undo|rollback|reset|clean|help)$",
);

export function kindOfName(name: string): ActionKind | undefined {
  const words = name.toLowerCase().split(/[:_./-]/);
  if (words.some((word) => OTHER_WORK.test(word))) return undefined;
  return words.map((word) => KIND_BY_WORD.get(word)).find(Boolean);
}

const MIGRATIONS = ["**/migrations/**", "**/db/migrate/**"];

/** `sign` matches a file which shows that the project uses the tool. */
const MIGRATION_TOOLS: { command: string[]; sign: RegExp; files?: string[] }[] = [
  { command: ["prisma migrate deploy"], sign: /(^|\/)(schema\.prisma|prisma\.config\.\w+)$/ },
  { command: ["alembic upgrade"], sign: /(^|\/)alembic\.ini$/, files: ["**/versions/*.py"] },
  { command: ["./manage.py migrate", "django-admin migrate"], sign: /^manage\.py$/ },
  { command: ["rails db:migrate", "rake db:migrate"], sign: /^db\/migrate\/.*\.rb$/ },
  { command: ["drizzle-kit migrate"], sign: /(^|\/)drizzle\.config\.\w+$/, files: ["**/drizzle/**/*.sql"] },
  { command: ["knex migrate:latest"], sign: /(^|\/)knexfile\.\w+$/ },
  { command: ["flyway migrate"], sign: /(^|\/)flyway\.(conf|toml)$/, files: ["V*__*.sql", "R__*.sql"] },
  { command: ["sequelize db:migrate", "sequelize-cli db:migrate"], sign: /^\.sequelizerc$/ },
  { command: ["diesel migration run"], sign: /^diesel\.toml$/ },
  { command: ["./artisan migrate"], sign: /^artisan$/ },
  { command: ["mix ecto.migrate"], sign: /^priv\/repo\/migrations\// },
];

const migrationOf = ({ command, files = [] }: typeof MIGRATION_TOOLS[number]): Action => (
  { kind: "migrate", command, files: [...files, ...MIGRATIONS] }
);

const each = (kind: ActionKind, commands: string, files?: string[]): Action[] =>
  commands.split(", ").map((command) => ({ kind, command: [command], files }));

const KNOWN: Action[] = [
  ...MIGRATION_TOOLS.map(migrationOf),
  ...each("publish", "npm publish, pnpm publish, yarn publish, bun publish, changeset publish", ["package.json"]),
  ...each("publish", "cargo publish", ["Cargo.toml"]),
  ...each("publish", "twine upload, uv publish, poetry publish, deno publish, gem push, gh release create"),
  ...each("deploy", "wrangler deploy, fly deploy, flyctl deploy, firebase deploy, netlify deploy, vercel deploy"),
  ...each("deploy", "serverless deploy, cdk deploy, sam deploy, kamal deploy, terraform apply, pulumi up"),
];

/** The known tool's action that these words start. */
export function knownAction([program = "", ...rest]: string[]): Action | undefined {
  return KNOWN.find(({ command }) =>
    command.map((text) => text.split(" ")).some(([first = "", ...words]) =>
      fileNameOf(first) === fileNameOf(program) && words.every((word, place) => word === rest[place])
    )
  );
}

function npmPackages(project: Project): Action[] {
  const manifests = [".", ...packageMembers(project).map(({ folder }) => folder)]
    .map((folder) => asTable(project.readIfSound(`${folder}/package.json`, parseJsonc)));
  if (!manifests.some((manifest) => manifest.name && manifest.version && !manifest.private)) return [];
  const manager = managerOf(project, manifests[0]?.packageManager);
  const command = new Set([`${manager} publish`, ...manager === "yarn" ? ["yarn npm publish"] : [], "npm publish"]);
  return [{ kind: "publish", command: [...command], files: ["package.json"] }];
}

function crates(project: Project): Action[] {
  const read = (folder: string): Record<string, unknown> =>
    asTable(project.readIfSound(`${folder}/Cargo.toml`, parseToml));
  const workspace = asTable(read(".").workspace);
  const isPublic = [".", ...memberFolders(project, stringsIn(workspace.members), "Cargo.toml")].some((folder) => {
    const crate = read(folder).package;
    const { publish = true } = asTable(asTable(asTable(crate).publish).workspace ? workspace.package : crate);
    return crate && (publish === true || stringsIn(publish).length > 0);
  });
  return isPublic ? each("publish", "cargo publish", ["Cargo.toml"]) : [];
}

function pythonPackage(project: Project): Action[] {
  const manifest = asTable(project.readIfSound("pyproject.toml", parseToml));
  const about = { ...asTable(asTable(manifest.tool).poetry), ...asTable(manifest.project) };
  const isPrivate = about["package-mode"] === false ||
    stringsIn(about.classifiers).some((one) => one.startsWith("Private ::"));
  if (isPrivate || !((manifest["build-system"] && about.name) || project.find("setup.py"))) return [];
  const own = ["uv", "poetry", "pdm"].filter((tool) => project.find(`${tool}.lock`)).map((tool) => `${tool} publish`);
  // A version that is worked out at build time may come from any file.
  const files = about.version && !stringsIn(about.dynamic).includes("version") ? ["pyproject.toml"] : undefined;
  return [{ kind: "publish", command: [...own, "twine upload"], files }];
}

/** The actions that the project's packages and migration tools allow, whether or not a script runs them. */
export function toolActions(project: Project): Action[] {
  const files = [...project.names, ...project.files];
  const migrations = MIGRATION_TOOLS.filter(({ sign }) => files.some((file) => sign.test(file))).map(migrationOf);
  return [...npmPackages(project), ...crates(project), ...pythonPackage(project), ...migrations];
}
