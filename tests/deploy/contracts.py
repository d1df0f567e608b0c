"""Contracts for import-linter, whose own can forbid only whole packages, and only by name."""

import sys

from importlinter import Contract, ContractCheck, fields, output


class Only(Contract):
    """A package imports nothing but itself, the standard library and the allowed packages."""

    package = fields.StringField()
    allowed = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        known = {self.package, *self.allowed, *sys.stdlib_module_names}
        strays = [
            f"{module} imports {imported}."
            for module in graph.find_descendants(self.package) | {self.package}
            for imported in graph.find_modules_directly_imported_by(module)
            if imported.partition(".")[0] not in known
        ]
        return ContractCheck(kept=not strays, metadata={"strays": sorted(strays)})

    def render_broken_contract(self, check):
        for stray in check.metadata["strays"]:
            output.print_error(stray)


class PublicOnly(Contract):
    """Outside one exempt module, a library is imported by one line only, that of its public API.

    The import graph does not tell an outside package's modules apart, so this reads the lines.
    """

    library = fields.StringField()
    line = fields.StringField()
    exempt = fields.StringField()

    def check(self, graph, verbose):
        strays = [
            f"{module} has `{found['line_contents']}`."
            for module in graph.find_modules_that_directly_import(self.library) - {self.exempt}
            for found in graph.get_import_details(importer=module, imported=self.library)
            if found["line_contents"] != self.line
        ]
        return ContractCheck(kept=not strays, metadata={"strays": sorted(strays)})

    render_broken_contract = Only.render_broken_contract
