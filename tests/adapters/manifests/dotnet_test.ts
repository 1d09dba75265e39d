import { items, project, properties } from "./projects.ts";
import { reads } from "./reading.ts";

reads("central versions come from the nearest file and what it imports, in any case of letters", {
  "Directory.Build.props": project(properties("<Line>4</Line><Log>$(line).2</Log>")),
  "Directory.Packages.props": project(items(
    '<PackageVersion Include="serilog" Version="$(Log)"/><PackageVersion Include="B" Version="1"/>' +
      '<PackageVersion Include="C" Version="1"/><GlobalPackageReference Include="G" Version="7"/>',
  )),
  "src/Directory.Packages.props": project(
    `<Import Project="$([MSBuild]::GetPathOfFileAbove(Directory.Packages.props, $(MSBuildThisFileDirectory)..))"/>` +
      items('<PackageVersion Update="B" Version="2"/>'),
  ),
  "src/a/A.vbproj": project(items(
    '<PackageReference Include="Serilog;B"/><PackageReference Include="C" VersionOverride="3"/><PackageReference Include="D"/>',
  )),
}, {
  dependencies: [
    "src/a B runtime 2",
    "src/a C runtime 3",
    "src/a D runtime",
    "src/a G build 7",
    "src/a Serilog runtime 4.2",
  ],
  warnings: ["src/a/A.vbproj: Not resolved: the version of D"],
});

reads("shared files give items and paths, and a project may update or remove them", {
  "Directory.Build.props": project(
    properties("<Root>$(MSBuildThisFileDirectory)</Root><V Condition=\"'$(V)' == ''\">1.10</V>") +
      '<Import Project="local.props" Condition="Exists(\'local.props\')"/>' +
      items('<PackageReference Include="Lint;Old"><Version>$(V)</Version></PackageReference>'),
  ),
  "a/A.csproj": project(items('<PackageReference Remove="Old"/><ProjectReference Include="$(Root)b\\B.fsproj"/>')),
  "b/B.fsproj": project(items('<PackageReference Update="Old" Version="2"/>')),
}, {
  dependencies: ["a B runtime", "a Lint runtime 1.10", "b Lint runtime 1.10", "b Old runtime 2"],
  edges: ["a b runtime"],
});

reads("a condition that only a build decides keeps every item, and trusts no contested property", {
  "A.csproj": project(
    properties("<On>false</On><V>1</V><V Condition=\"'$(TargetFramework)' == 'net8.0'\">2</V>") +
      '<Import Project="A.csproj"/><Import Project="gone.props"/>' +
      `<ItemGroup Condition="'$(On)' == 'true'"><PackageReference Include="Off" Version="1"/></ItemGroup>` +
      `<Choose><When Condition="'$(OS)' == 'Unix'">${
        items('<PackageReference Include="U" Version="$(V)"/>')
      }</When></Choose>`,
  ),
}, {
  dependencies: [". U runtime $(V)"],
  warnings: ["A.csproj: Not resolved: a condition on U; a variable in U; the file gone.props"],
});

reads("a property that no file sets is empty, so a shared item reaches only the projects that ask for it", {
  "Directory.Build.props": project(items(
    `<PackageReference Include="X" Version="1" Condition="'$(UseX)' == 'true' And '$(TargetFramework)' != 'net48'"/>`,
  )),
  "a/A.csproj": project(properties("<UseX>True</UseX><TargetFramework>net8.0</TargetFramework>")),
  "b/B.csproj": project(""),
}, { dependencies: ["a X runtime 1"] });

reads("a project may turn off central versions, or only the global references", {
  "Directory.Packages.props": project(
    items('<PackageVersion Include="A" Version="1"/><GlobalPackageReference Include="G" Version="7"/>'),
  ),
  "a/A.csproj": project(
    properties("<ManagePackageVersionsCentrally>False</ManagePackageVersionsCentrally>") +
      items('<PackageReference Include="A"/>'),
  ),
  "b/B.csproj": project(
    properties("<RestoreEnableGlobalPackageReference>false</RestoreEnableGlobalPackageReference>") +
      items('<PackageReference Include="A"/>'),
  ),
}, { dependencies: ["a A runtime", "b A runtime 1"], warnings: ["a/A.csproj: Not resolved: the version of A"] });

reads("Exclude takes names out of an Include, and a list of other items is no name", {
  "A.csproj": project(items('<PackageReference Include="X;Y;@(More)" Exclude="y" Version="1"/>')),
}, { dependencies: [". X runtime 1"], warnings: ["A.csproj: Not resolved: the items @(More)"] });

const reference = (name) => items(`<PackageReference Include="${name}" Version="1"/>`);
const choice = (first, second) =>
  project(`<Choose><When Condition="${first}">${reference("First")}</When>
    <When Condition="${second}">${reference("Second")}</When><Otherwise>${reference("Last")}</Otherwise></Choose>`);

reads("a Choose ends at the first branch that is sure to be taken", {
  "a/A.csproj": choice("1 == 1", "1 == 1"),
  "b/B.csproj": choice("'$(OS)' == 'Unix'", "1 == 1"),
  "c/C.csproj": choice("1 == 2", "1 == 2"),
}, {
  dependencies: ["a First runtime 1", "b First runtime 1", "b Second runtime 1", "c Last runtime 1"],
  warnings: ["b/B.csproj: Not resolved: a condition on First; a condition on Second"],
});
