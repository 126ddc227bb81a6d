"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

from kb.model import Method
from kb.settings import (
    Filter,
    GraphLayout,
    GraphSettings,
    IspSettings,
    LedirSettings,
    PreferenceSettings,
    Ranking,
    RelationalModel,
    Scorer,
    Settings,
    SolverName,
    SolverSettings,
)

Db = Annotated[str, Option(envvar="KB_DB", help="A folder, or a neo4j:// or bolt:// address.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
MethodOption = Annotated[Method, Option(help="The learner whose rules to use.")]
Columns = Annotated[
    str | None,
    Option(help="The tuple columns in order, as in subject,predicate,object,-,count."),
]
DEFAULT_DB = "kb.db"

Command = Callable[..., Any]


def option_group(name: str, group: Command) -> Callable[[Command], Command]:
    """Gives a command the group's options, and passes it the group's result as `name`."""

    def decorate(command: Command) -> Command:
        own, added = (inspect.signature(function).parameters for function in (command, group))

        @functools.wraps(command)
        def run(**values: Any) -> Any:
            grouped = group(**{option: values.pop(option) for option in added})
            return command(**values, **{name: grouped})

        parameters = [p for p in (*own.values(), *added.values()) if p.name != name]
        keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
        run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _panel(title: str) -> Callable[[str], Any]:
    return lambda text: Option(help=text, rich_help_panel=title)


_graph, _ledir, _preferences = _panel("Typed graphs"), _panel("LEDIR"), _panel("Preferences")
_solver, _isp, _source = _panel("Solver"), _panel("ISP"), _panel("Your Neo4j graph")


def solver_options(
    solver: Annotated[SolverName, _solver("Ours, or the paper's ILP.")] = SolverSettings.solver,
    time_limit: Annotated[
        float | None, _solver("Seconds to solve for, in place of the repeatable work budget.")
    ] = None,
    backend: Annotated[str, _solver("The PuLP solver behind ilp.")] = SolverSettings.backend,
    workers: Annotated[int | None, _solver("Threads; by default one for each core.")] = None,
) -> SolverSettings:
    return SolverSettings(solver, time_limit, backend, workers)


@option_group("solver_settings", solver_options)
def learning_options(
    solver_settings: SolverSettings,
    max_predicates: Annotated[
        int, Option(help="Learn about this many predicates at most, the best supported.")
    ] = Settings.max_predicates,
    background: Annotated[
        bool, Option(help="Let voice, negation, modals and WordNet force, forbid and favour rules.")
    ] = Settings.background,
    scorer: Annotated[Scorer, _graph("What scores a pair.")] = GraphSettings.scorer,
    log_eta: Annotated[
        float | None, _graph("The edge prior: lower gives fewer and surer rules.")
    ] = GraphSettings.log_eta,
    max_typed_predicates: Annotated[
        int, _graph("The graphs hold this many nodes at most.")
    ] = GraphSettings.max_typed_predicates,
    nli_budget: Annotated[
        int, _graph("How many pairs the nli scorer may read.")
    ] = GraphSettings.nli_budget,
    model: Annotated[RelationalModel, _ledir("Joint or independent.")] = LedirSettings.model,
    alpha: Annotated[float, _ledir("The least overlap of a plausible rule.")] = LedirSettings.alpha,
    beta: Annotated[float, _ledir("The size ratio that gives a direction.")] = LedirSettings.beta,
    cutoff: Annotated[
        float, _ledir("The share of tuples whose classes count.")
    ] = LedirSettings.cutoff,
    min_similarity: Annotated[
        float, _ledir("The least DIRT similarity of a candidate.")
    ] = LedirSettings.min_similarity,
    top_k: Annotated[int, _preferences("How many to store for a slot.")] = PreferenceSettings.top_k,
    min_support: Annotated[
        int, _preferences("The least tuples behind one, for a frequent predicate.")
    ] = PreferenceSettings.min_support,
) -> Settings:
    return Settings(
        max_predicates,
        background,
        PreferenceSettings(top_k, min_support),
        LedirSettings(model, alpha, beta, cutoff, min_similarity=min_similarity),
        GraphSettings(scorer, log_eta, max_typed_predicates, nli_budget),
        solver_settings,
    )


def layout_options(
    node_key: Annotated[
        list[str] | None, _source("The property that names a node. By default name, id or title.")
    ] = None,
    predicate_property: Annotated[
        str | None, _source("The relationship property that holds the predicate.")
    ] = None,
    skip: Annotated[list[str] | None, _source("A label or relationship type to leave out.")] = None,
) -> GraphLayout:
    return GraphLayout(
        tuple(node_key or GraphLayout.node_key), predicate_property, tuple(skip or ())
    )


def isp_options(
    filter: Annotated[
        Filter,
        Option(help="Which arguments must fit.", rich_help_panel="ISP", case_sensitive=False),
    ] = IspSettings.filter,
    ranking: Annotated[Ranking, _isp("How two scores combine.")] = IspSettings.ranking,
    tau: Annotated[float, _isp("The top percentage that is admitted.")] = IspSettings.tau,
    min_evidence: Annotated[
        int, _isp("The tuples that a predicate needs before it can reject.")
    ] = IspSettings.min_evidence,
) -> IspSettings:
    return IspSettings(filter, ranking, tau, min_evidence)
