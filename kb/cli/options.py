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
    Inventory,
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
Cluster = Annotated[
    str | None,
    Option(help="A Dask scheduler whose workers parse, score and solve.", metavar="ADDRESS"),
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


def _tunable(title: str, text: str, default: object) -> Any:
    return Option(
        help=text, rich_help_panel=title, show_default=f"tuned, or {default}", case_sensitive=False
    )


def _given(**values: Any) -> dict[str, Any]:
    """An option that was left out stays at its default, which a tuned value may replace."""
    return {name: value for name, value in values.items() if value is not None}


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
    inventory: Annotated[
        Inventory | None, _tunable("Preferences", "The semantic classes.", Settings.inventory)
    ] = None,
    scorer: Annotated[
        Scorer | None, _tunable("Typed graphs", "What scores a pair.", GraphSettings.scorer)
    ] = None,
    log_eta: Annotated[
        float | None,
        _tunable(
            "Typed graphs", "The edge prior: lower gives fewer and surer rules.", "the scorer's"
        ),
    ] = None,
    max_typed_predicates: Annotated[
        int, _graph("The graphs hold this many nodes at most.")
    ] = GraphSettings.max_typed_predicates,
    nli_budget: Annotated[
        int, _graph("How many pairs the cross-encoder may read.")
    ] = GraphSettings.nli_budget,
    model: Annotated[
        RelationalModel | None, _tunable("LEDIR", "Joint or independent.", LedirSettings.model)
    ] = None,
    alpha: Annotated[
        float | None,
        _tunable("LEDIR", "The least overlap of a plausible rule.", LedirSettings.alpha),
    ] = None,
    beta: Annotated[
        float | None,
        _tunable("LEDIR", "The size ratio that gives a direction.", LedirSettings.beta),
    ] = None,
    cutoff: Annotated[
        float, _ledir("The share of tuples whose classes count.")
    ] = LedirSettings.cutoff,
    min_similarity: Annotated[
        float, _ledir("The least DIRT similarity of a candidate.")
    ] = LedirSettings.min_similarity,
    min_shared: Annotated[
        int, _ledir("The least pairs of arguments that a candidate's predicates share.")
    ] = LedirSettings.min_shared,
    top_k: Annotated[int, _preferences("How many to store for a slot.")] = PreferenceSettings.top_k,
    min_support: Annotated[
        int, _preferences("The least tuples behind one, for a frequent predicate.")
    ] = PreferenceSettings.min_support,
) -> Settings:
    return Settings(
        max_predicates,
        background,
        PreferenceSettings(top_k, min_support),
        LedirSettings(
            cutoff=cutoff,
            min_similarity=min_similarity,
            min_shared=min_shared,
            **_given(model=model, alpha=alpha, beta=beta),
        ),
        GraphSettings(
            log_eta=log_eta,
            max_typed_predicates=max_typed_predicates,
            nli_budget=nli_budget,
            **_given(scorer=scorer),
        ),
        solver_settings,
        **_given(inventory=inventory),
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
        Filter | None, _tunable("ISP", "Which arguments must fit.", IspSettings.filter)
    ] = None,
    ranking: Annotated[
        Ranking | None, _tunable("ISP", "How two scores combine.", IspSettings.ranking)
    ] = None,
    tau: Annotated[
        float | None, _tunable("ISP", "The top percentage that is admitted.", IspSettings.tau)
    ] = None,
    min_evidence: Annotated[
        int, _isp("The tuples that a predicate needs before it can reject.")
    ] = IspSettings.min_evidence,
    background: Annotated[
        bool, _isp("Reject a rule between opposites, or across a negation.")
    ] = IspSettings.background,
) -> IspSettings:
    tunable = _given(filter=filter, ranking=ranking, tau=tau)
    return IspSettings(min_evidence=min_evidence, background=background, **tunable)
