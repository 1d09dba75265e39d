export const project = (body) => `<Project Sdk="Microsoft.NET.Sdk">${body}</Project>`;
export const items = (body) => `<ItemGroup>${body}</ItemGroup>`;
export const properties = (body) => `<PropertyGroup>${body}</PropertyGroup>`;
