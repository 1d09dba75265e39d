import { reads } from "./reading.ts";

const project = (body) => `<Project Sdk="Microsoft.NET.Sdk">${body}</Project>`;
const items = (body) => `<ItemGroup>${body}</ItemGroup>`;
const properties = (body) => `<PropertyGroup>${body}</PropertyGroup>`;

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
}, { dependencies: [". U runtime $(V)"], warnings: ["A.csproj: Not resolved: a variable in U; the file gone.props"] });

reads("a property that no file sets is empty, so a shared item reaches only the projects that ask for it", {
  "Directory.Build.props": project(items(
    `<PackageReference Include="X" Version="1" Condition="'$(UseX)' == 'true' And '$(TargetFramework)' != 'net48'"/>`,
  )),
  "a/A.csproj": project(properties("<UseX>True</UseX>")),
  "b/B.csproj": project(""),
}, { dependencies: ["a X runtime 1"] });
