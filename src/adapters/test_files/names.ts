// What a path alone says of a file. A hook asks this after every edit, so nothing is imported here.

export type Language = "js" | "python" | "go" | "rust" | "jvm" | "csharp" | "ruby" | "shell";
export type SettingsKind =
  | "js"
  | "manifest"
  | "vite"
  | "pytest"
  | "conftest"
  | "cargo"
  | "maven"
  | "gradle"
  | "dotnet"
  | "ruby"
  | "options";

const LANGUAGES: [Language, RegExp][] = [
  ["js", /\.[cm]?[jt]sx?$/],
  ["python", /\.py$/],
  ["go", /\.go$/],
  ["rust", /\.rs$/],
  ["jvm", /\.(java|kt)$/],
  ["csharp", /\.cs$/],
  ["ruby", /\.rb$/],
  ["shell", /\.(sh|bash|bats)$/],
];

const SETTINGS: [SettingsKind, RegExp][] = [
  ["js", /^((jest|vitest|playwright|cypress|ava|karma)[.-].*conf(ig)?|(jest|vitest|playwright|cypress|ava)\.config)\./],
  ["js", /^(\.mocharc\b|vitest\.workspace\.|bunfig\.toml$)/],
  ["vite", /^(vite\.config\.|deno\.jsonc?$)/],
  ["manifest", /^package\.json$/],
  ["pytest", /^(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/],
  ["conftest", /^conftest\.py$/],
  ["cargo", /^(Cargo|nextest)\.toml$/],
  ["maven", /^pom\.xml$/],
  ["gradle", /^build\.gradle(\.kts)?$/],
  ["dotnet", /\.(runsettings|csproj)$/],
  ["ruby", /^(Rakefile|(spec|rails)_helper\.rb)$/],
  ["options", /^(\.rspec|mocha\.opts|maven\.config)$/],
];

const RECIPES = /^((GNU)?[Mm]akefile|\.?[Jj]ustfile|\.?mise\.toml|config\.toml|composer\.json)$|\.(sh|bash)$/;
const OTHERS_CODE = /(^|\/)(node_modules|vendor|site-packages|testdata|(__)?fixtures(__)?)\//;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e)\/|(^|\/)src\/\w*Test\/|[.\w]Tests?\//;
const TEST_NAME = /^tests?[_.-]|[._-](tests?|spec|cy)\.\w+$|(Tests?|Spec|IT)\.(java|kt|cs)$|\.bats$/;

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(([, ending]) => ending.test(path))?.[0];
}

export function settingsKindOf(path: string): SettingsKind | undefined {
  const name = nameOf(path);
  return OTHERS_CODE.test(path) ? undefined : SETTINGS.find(([, pattern]) => pattern.test(name))?.[0];
}

/** Whether runners look for tests in a file of this name. Any Rust file may hold some. */
export function hasTestName(path: string): boolean {
  const language = languageOf(path);
  if (!language || OTHERS_CODE.test(path)) return false;
  if (language === "go") return path.endsWith("_test.go");
  return language === "rust" || TEST_NAME.test(nameOf(path)) || TEST_FOLDER.test(path);
}

/** Whether an edit of this file could weaken a check. The path is relative to the project's root. */
export function mayWeaken(path: string): boolean {
  const plain = path.replaceAll("\\", "/");
  return hasTestName(plain) || settingsKindOf(plain) !== undefined || RECIPES.test(nameOf(plain));
}
