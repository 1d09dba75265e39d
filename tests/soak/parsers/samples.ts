// Valid inputs that between them use most of what each reader understands.

export const BASH_LINES = [
  `cd "a b" && CI=1 timeout -k 5 60 npm test -- --watch=false 2>&1 | tail -n 20; echo "$? \${x:-$(pwd)}"`,
  `set -eo pipefail; for f in *.ts; do if [[ -n $f ]]; then ./deploy.sh $f & fi; done; wait`,
  `P=~/bin/packr-agent-mcp; bash -lc "env -u A sudo -u me $P operations allow x" || eval 'exit $((1 + 2))'`,
  `cat <<'EOF' > out.txt\nhello $x\nEOF\nf() { case $1 in a|b) git status;; *) (ls {a,b});; esac; }; f \`date\``,
  `git -C src log --oneline -n 3 | grep -E 'a|b' | sed -n 1,5p; find . -name '*.ts' -print; diff <(ls) $'a\\n'`,
  `npx -y --package npm:packr-agent-mcp@1 $(which packr-agent-mcp) status; trap 'rm -f x' EXIT; pushd ../a/b`,
];

export const POWERSHELL_LINES = [
  `Set-Location 'a b'; npm test -- --watch=false 2>&1`,
  `Get-Content "a.txt" | Select-Object -First 3`,
  `$p = "C:\\bin\\packr-agent-mcp.exe"; & $p status; foreach ($f in \${a b}) { iex "cmd /c deploy \`"x\`"" } # note`,
  `<# note #> pwsh -Command @'\n./deploy.ps1\n'@ \`\n -Force`,
];

export const IGNORE_RULES = "# Built\n/dist/\n*.log\n!keep.log\nsrc/**/gen[0-9]?.ts\n\\#a\\ \n**/cache\n[!a-c]*.tmp\n";

export const RULES = `{
  // What must pass.
  "checks": {
    "test": { "command": ["cd app && CI=1 npm test", "npm run test"], "files": ["src/**", "!*.md"],
      "tests": ["tests/**"], "report": "out/junit-*.xml" },
  },
  "on_stop": "warn",
  "once": {
    "deploy": { "command": "./deploy.sh", "unless": ["--dry-run"], "per": "files", "requires": ["test"] },
    "invoice": { "tool": "billing/send", "retry_failed": true }
  }
}`;

export const MANIFESTS = {
  "Cargo.toml": `[package]\nname = "a"\nversion = "1.0.0"\n[workspace]\nmembers = ["crates/*"]\nexclude = ["old"]
[workspace.dependencies]\nserde = "1"\n[dependencies]\nserde = { workspace = true }\nb = { path = "crates/b" }
[target.'cfg(unix)'.dev-dependencies]\nc = { git = "https://u:p@example.com/c", package = "d" }\n`,
  "go.mod": `module example.com/a // Ours\n\ngo 1.22\nrequire (\n\texample.com/b v1.2.3 // indirect
\t"example.com/c" v0.1.0\n)\nreplace example.com/b v1.2.3 => ./crates/b\nexclude example.com/d v1.0.0\n`,
  "go.work": `go 1.22\nuse (\n\t.\n\t./crates/b\n)\nreplace example.com/c => example.com/e v1.0.0\n`,
  "pom.xml": `<?xml version="1.0"?><project><parent><groupId>g</groupId><artifactId>p</artifactId><version>1</version>
<relativePath>../pom.xml</relativePath></parent><artifactId>a</artifactId><modules><module>crates/b</module></modules>
<properties><v>\${w}.1</v><w>2</w></properties><dependencies><dependency><groupId>\${project.groupId}</groupId>
<artifactId>b</artifactId><version>\${v}</version><scope>test</scope></dependency></dependencies></project>`,
  "a.csproj": `<Project Sdk="Microsoft.NET.Sdk"><Import Project="$(MSBuildThisFileDirectory)a.props" />
<PropertyGroup><V Condition="'$(V)' == ''">1.$(W)</V><W>2</W></PropertyGroup><ItemGroup>
<PackageReference Include="A;B" Version="$(V)" PrivateAssets="all" /><ProjectReference Include="crates\\b\\b.csproj" />
<Import Project="$([MSBuild]::GetPathOfFileAbove('a.props', '../'))" /></ItemGroup></Project>`,
  "pyproject.toml": `[project]\nname = "a"\ndependencies = ["b[x]>=1,<2 ; os_name == 'nt'", "c @ file:///c", "d (>=1)"]
[project.optional-dependencies]\nx = ["e"]\n[dependency-groups]\ndev = ["f", { include-group = "g" }]\ng = ["h"]
[tool.uv.sources]\nb = { path = "crates/b" }\n[tool.uv.workspace]\nmembers = ["crates/*"]
[tool.poetry.dependencies]\ni = { version = "^1", optional = true }\n`,
  "deno.jsonc": `{ // Ours\n"name": "@a/a", "workspace": ["./crates/b"],
"imports": { "z": "npm:@s/z@^4/sub", "s": "jsr:@std/fs@1", "b/": "./crates/b/", "u": "https://example.com/u@1/m.ts" } }`,
  "package.json": `{"name":"a","workspaces":["crates/*","!old/**"],"dependencies":{"b":"workspace:*","c":"npm:@s/d@^1",
"e":"git+https://u:p@example.com/e.git#v1","f":"file:crates/b"},"devDependencies":{"g":"catalog:x"}}`,
  "pnpm-workspace.yaml": `packages:\n  - "crates/**"\ncatalog:\n  g: ^1\ncatalogs:\n  x: { g: 2.10 }\n`,
  "requirements.txt": `-r requirements.txt\n-c other.txt\n--index-url https://u:p@example.com/\n-e ./crates/b[x]
a[x,y]==1.0 \\\n  --hash=sha256:00 # Pinned\nb>=1 ; python_version < "3.9"\ngit+https://example.com/c.git@v1#egg=c
d @ https://example.com/d-1.0-py3-none-any.whl\n./e-1.0.tar.gz\n`,
  "Dockerfile": `# syntax=docker/dockerfile:1\n# escape=\\\nARG V=20 W="a b"\nFROM --platform=$P node:\${V:-18} AS build
RUN --mount=type=bind,from=alpine:3 a \\\n  # Note\n  && b\nRUN <<-"EOF" cat\nFROM no\nEOF
FROM example.com:5000/a/b@sha256:00\nCOPY --from=build /a /b\nEXPOSE 80/tcp\n`,
  "compose.yaml": `include: [other.yaml]\nx-base: &base\n  image: "db:\${V:-16}"\nservices:\n  db:\n    <<: *base
  web:\n    build: { context: ./crates/b, dockerfile: Dockerfile }\n    depends_on: [db]\n    links: ["db:d"]
  job:\n    extends: { service: web }\n    ports: ["80:80"]\n`,
};

export const OPENAPI_YAML = `openapi: 3.1.0
info: { title: Pets, version: 1.10 }
servers: [{ url: "https://{zone}.example.com/v1", variables: { zone: { default: eu } } }]
security: [{ key: [] }]
paths:
  /pets/{id}:
    parameters: [{ name: id, in: path, required: true, schema: &id { type: string, pattern: "^[a-z]+$" } }]
    get: { operationId: getPet, summary: Gets a pet, responses: { "200": { description: A pet } } }
    put:
      parameters: [{ name: tags, in: query, style: form, explode: false, schema: { type: array, items: *id } }]
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Pet" } } } }
components:
  securitySchemes: { key: { type: apiKey, in: header, name: X-Key } }
  schemas:
    Pet:
      allOf: [{ $ref: "#/components/schemas/Named" }, { properties: { kind: { enum: [cat, 08], default: cat } } }]
    Named: { type: object, required: [name], properties: { name: *id, friend: { $ref: "#/components/schemas/Pet" } } }
`;

export const SWAGGER = {
  swagger: "2.0",
  info: { title: "Pets", version: "1" },
  host: "example.com",
  securityDefinitions: { login: { type: "oauth2", flow: "implicit", scopes: { write: "Changes" } } },
  paths: {
    "/pets": {
      post: {
        operationId: "addPet",
        description: "Adds a pet",
        consumes: ["application/json"],
        security: [{ login: ["write"] }],
        parameters: [{ $ref: "#/parameters/page" }, { name: "pet", in: "body", schema: { $ref: "#/definitions/Pet" } }],
      },
    },
  },
  parameters: { page: { name: "page", in: "query", type: "integer", minimum: 1, exclusiveMinimum: true } },
  definitions: { Pet: { properties: { tags: { type: "array", items: { type: "string", example: "old" } } } } },
};
