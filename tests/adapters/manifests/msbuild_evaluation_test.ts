// The items are those that `dotnet msbuild -getItem` of the .NET SDK 10.0.401 gave on Linux, for each framework of a
// project. Where a warning names a condition, its items are among those listed.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decideCondition } from "../../../src/adapters/gape/manifests/msbuild_conditions.ts";
import { SEED } from "../../support/random.ts";
import { items, project, properties } from "./projects.ts";
import { reads } from "./reading.ts";

const when = (name, condition) => `<PackageReference Include="${name}" Version="1" Condition="${condition}"/>`;
const listed = (id, names) => names.split(" ").map((name) => `${id} ${name} runtime 1`);

reads("a wildcard ProjectReference finds the projects, less those that are excluded or removed by any spelling", {
  "Directory.Build.props": `<Project>${properties("<Root>$(MSBuildThisFileDirectory)</Root>")}</Project>`,
  "all/All.csproj": project(items(
    '<ProjectReference Include="..\\src\\**\\*.??proj" Exclude="../src/**/*.Tests.csproj"/>' +
      '<ProjectReference Remove="$(Root)src/c/../c/C.csproj"/><ProjectReference Include="../none/*.csproj"/>',
  )),
  "src/[a]/A.csproj": project(""),
  "src/deep/b/B.fsproj": project(""),
  "src/c/C.csproj": project(""),
  "src/t/A.Tests.csproj": project(""),
}, { dependencies: ["all A runtime", "all B runtime"], edges: ["all src/[a] runtime", "all src/deep/b runtime"] });

reads("wildcards and item lists work in Import, Update and Remove", {
  "build/a.props": project(items('<Shared Include="S.One;S.Two;T;U" Version="1"/><Unwanted Include="u"/>')),
  "A.csproj": project(
    '<Import Project="build/*.props"/>' + items(
      '<PackageReference Include="@(Shared)"/><PackageReference Update="S.*" Version="2"/>' +
        '<PackageReference Remove="*.Two;@(Unwanted)"/>',
    ),
  ),
}, { dependencies: [". S.One runtime 2", ". T runtime 1"] });

reads("metadata has conditions and defaults, and the last that holds counts", {
  "A.csproj": project(
    properties("<New>true</New>") +
      "<ItemDefinitionGroup><PackageReference><Version>9</Version></PackageReference></ItemDefinitionGroup>" +
      items(`<PackageReference Include="A"><Version Condition="'$(New)' != 'true'">1</Version>
        <Version Condition="$(New)">2</Version></PackageReference>
      <PackageReference Include="B" Version="1"><Version>2</Version><Version Condition="1 == 2">3</Version></PackageReference>
      <PackageReference Include="C;D" Line="4"/>
      <PackageReference Update="@(PackageReference)">
        <Version Condition="'%(Identity)' == 'C'">%(Line).1</Version></PackageReference>`),
  ),
}, { dependencies: [". A runtime 2", ". B runtime 2", ". C runtime 4.1", ". D runtime 9"] });

const ON_DEFAULTS = items(
  when("Library", "'$(OutputType)' == 'Library'") + when("Exe", "'$(OutputType)' == 'Exe'") +
    when("Items", "'$(EnableDefaultItems)' == 'true'") + when("Sharp", "'$(Language)' == 'C#'") +
    when("Named", "'$(AssemblyName)' == 'A'") + when("Docs", "'$(GenerateDocumentationFile)' != 'false'") +
    when("Nullable", "'$(Nullable)' == 'enable'"),
);

reads("conditions see the SDK's defaults, from the point where it sets them", {
  "Directory.Build.props": `<Project>${properties(`<Version Condition="'$(Version)' == ''">3</Version>`)}</Project>`,
  "a/A.csproj": project(
    properties(`<Early Condition="'$(EnableDefaultItems)' == ''">$(Version)</Early>`) + ON_DEFAULTS +
      items('<PackageReference Include="Early" Version="$(Early)"/>'),
  ),
  "b/B.csproj": `<Project Sdk="Microsoft.NET.Sdk.Web">${ON_DEFAULTS}</Project>`,
  "c/C.fsproj": project(properties("<EnableDefaultItems>false</EnableDefaultItems>") + ON_DEFAULTS),
}, {
  dependencies: [
    "a Early runtime 3",
    ...listed("a", "Items Library Named Sharp"),
    ...listed("b", "Exe Items Sharp"),
    ...listed("c", "Library"),
  ],
});

reads("conditions may nest, negate, compare numbers, test text and look for files", {
  "A.csproj": project(
    properties("<N>10</N><S>a and b</S><On>yes</On>") + items(
      when("A", "!('$(N)' == '1' or $(N) &lt; 9) and ('$(S)' == 'A and B')") + when("B", "$(On) == true") +
        when("C", "$(S.StartsWith('a '))") + when("D", "'$(MSBuildProjectName.EndsWith(`.Tests`))' == 'true'") +
        when("E", "Exists('A.csproj')") + when("F", "Exists('$(MSBuildThisFileDirectory)none')") +
        when("G", "'$(N)' == '10.0' and !HasTrailingSlash('$(S)')"),
    ),
  ),
}, { dependencies: listed(".", "A B C E G") });

reads("a project of several frameworks is read once for each", {
  "A.csproj": project(
    properties(
      `<TargetFrameworks>net8.0;net9.0</TargetFrameworks><V>8</V><V Condition="'$(TargetFramework)' == 'net9.0'">9</V>`,
    ) + items('<PackageReference Include="A" Version="$(V)"/>' + when("Old", "'$(TargetFramework)' == 'net48'")),
  ),
}, { dependencies: [". A runtime 8", ". A runtime 9"] });

reads("whatever only a build decides is listed with a warning", {
  "a/A.csproj": project(items(
    when("A", "'$(EnableNETAnalyzers)' == 'true'") + when("B", "'$(Configuration)' == 'Debug'") +
      `<PackageReference Include="C" Version="1"><Version Condition="'$(OS)' == 'Unix'">2</Version></PackageReference>` +
      `<PackageReference Include="D" Version="1"/><PackageReference Remove="D" Condition="'$(OS)' == 'Unix'"/>`,
  )),
  "b/B.csproj": project(
    properties(`<V Condition="'$(OS)' != 'Unix'">2</V>`) +
      items('<PackageReference Include="A" Version="$(V)"/><ProjectReference Include="../../none/*.csproj"/>') +
      `<Target Name="Late">${items('<PackageReference Include="L" Version="1"/>')}</Target>`,
  ),
}, {
  dependencies: [...listed("a", "A B C"), "a C runtime 2", "a D runtime 1", "b A runtime $(V)"],
  warnings: [
    "a/A.csproj: Not resolved: a condition on A; a condition on B; a condition on C; a condition on D",
    "b/B.csproj: Not resolved: a variable in A; the files ../../none/*.csproj; the references in the target Late",
  ],
});

reads("a bomb of item lists is refused", {
  "A.csproj": project(items(
    '<PackageReference Include="A"/>' + '<PackageReference Include="@(PackageReference)"/>'.repeat(40),
  )),
}, { warnings: ["A.csproj: Its items take over 200000 steps to evaluate"] });

Deno.test("a condition that is decided without a property has that answer for either value of it", () => {
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("true", "'a' == 'b'", "$(Open)"),
      tie("condition").map((one) => `!(${one})`),
      fc.tuple(tie("condition"), fc.constantFrom("and", "OR"), tie("condition")).map((parts) => parts.join(" ")),
    ),
  }));
  const property = fc.property(condition, fc.boolean(), (text, open) => {
    const decide = (value) => decideCondition(text, { valueOf: (one) => one === "$(Open)" ? value : one });
    const script = text.replaceAll("$(Open)", open).replaceAll("and", "&&").replaceAll("OR", "||");
    const expected = new Function(`return ${script}`)();
    assert.equal(decide(String(open)), expected);
    assert.notEqual(decide(undefined), !expected);
  });
  fc.assert(property, { seed: SEED });
});
