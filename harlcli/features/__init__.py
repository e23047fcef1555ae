"""Representations. A new one is a file here, with its settings, and a line in the registry."""

from harlcli.settings import Registry

REPRESENTATIONS = Registry(
    __name__,
    default="tiles",
    tiles="tiles:TilesSettings",
    tabular="tabular:TabularSettings",
    binary="binary:BinarySettings",
    fourier="fourier:FourierSettings",
)
