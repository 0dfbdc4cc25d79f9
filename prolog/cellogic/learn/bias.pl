:- module(learn_bias,
          [ read_bias/2,                % +File, -Bias
            no_bias/1,                  % -Bias
            allowed/3,                  % +Task, +Clauses, -Allowed
            usable_predicates/2         % +Task, -Preds
          ]).
:- use_module(library(apply), [convlist/3, foldl/4, include/3, partition/4]).
:- use_module(library(lists), [append/3, last/2, member/2, nth1/3, numlist/3]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../support/clingo', [clingo/4]).
:- use_module('../support/search', [refuse/3]).
:- use_module(statements, [bias_statements/3]).

/** <module> Popper's bias file, which is an ASP program

A bias is bias{directives, var_counts, constraints, notes}. The directives are the atoms of the file's answer set.
A constraint that only bounds the variables of one type becomes a range that the search can use as it goes. Any other
constraint on a clause is checked by clingo, in allowed/3.
*/

honored(head_pred/2). honored(body_pred/2). honored(type/2). honored(direction/2). honored(constant/2).
honored(max_vars/1). honored(max_body/1). honored(max_clauses/1). honored(enable_recursion/0). honored(enable_pi/0).
honored(enable_constants/0). honored(cellogic_broken/1).
% These lift restrictions of Popper's that the learners never had.
honored(non_datalog/0). honored(allow_singletons/0).

% What asp/learn/constraints.lp says about a clause.
vocabulary(["clause(", "head_literal(", "body_literal(", "clause_var(", "var_type(", "body_size("]).

most_counted(12).

no_bias(bias{directives: [], var_counts: [], constraints: none, notes: []}).

%!  read_bias(+File, -Bias) is det.
read_bias(File, bias{directives: Directives, var_counts: Counts, constraints: Constraints, notes: Notes}) :-
    setup_call_cleanup(open(File, read, In, [encoding(utf8), bom(true)]), read_string(In, _, Text), close(In)),
    bias_statements(Text, Rules, Statements),
    (   catch(clingo([], [], [rules(Rules)], Atoms), error(cellogic(bad_input, Message), _), in_bias(Message))
    ->  sort(Atoms, Sorted),
        in_file_order(Text, Sorted, Directives)
    ;   refuse(bad_input, "bias.pl has no answer set.", [])
    ),
    include(constraint, Statements, Written),
    partition(can_be_checked(Statements), Written, Checked, Ignored),
    var_counts(Rules, Directives, Checked, Counts, Lines),
    findall(Line, ( member(statement(Line, Words), Checked), only_forbids(Words) ), Bans),
    ( Lines == [] -> Constraints = none ; Constraints = constraints(Rules, Lines, Bans) ),
    findall(Note, unhonored(Directives, Statements, Ignored, Note), Notes).

in_bias(Message) :-
    (   string_concat("ASP", Rest, Message)
    ->  refuse(bad_input, "bias.pl~w", [Rest])
    ;   refuse(bad_input, "~w", [Message])
    ).

% Targets are learned in the order in which the file names them.
in_file_order(Text, Atoms, Ordered) :-
    findall(Place-Atom, ( member(Atom, Atoms), place(Text, Atom, Place) ), Pairs),
    keysort(Pairs, Sorted),
    findall(Atom, member(_-Atom, Sorted), Ordered).

place(Text, head_pred(Name, _), Place) :-
    format(string(Start), "head_pred(~w,", [Name]),
    sub_string(Text, Place, _, _, Start),
    !.
place(_, _, 0).

constraint(statement(_, Words)) :- string_concat(":-", _, Words).

mentions(Words, Part) :- once(sub_string(Words, _, _, _, Part)).

% Such a constraint looks at no argument, and no further literal can mend a clause that breaks it.
only_forbids(Words) :-
    \+ ( member(Part, ["not", "{", "body_size(", "var", ",("]), mentions(Words, Part) ),
    atomic_list_concat([_|Uses], '_literal(', Words),
    forall(member(Use, Uses), ( once(sub_atom(Use, Before, _, _, ')')), sub_atom(Use, 0, Before, _, Arguments),
                                sub_atom(Arguments, _, _, 0, ',_') )).

can_be_checked(Statements, Constraint) :- about_a_clause(Constraint), \+ foreign_atom(Statements, Constraint, _).

% An atom of Popper's own encoding, such as recursive_clause/3, would never hold here, and its negation always.
foreign_atom(Statements, statement(_, Words), Name) :-
    atomic_list_concat(Parts, '(', Words),
    append(_, [Part, _|_], Parts),
    split_string(Part, ":-,;{}()=<>!+*/|", "", Tokens),
    last(Tokens, Token),
    \+ memberchk(Token, ["", "not"]),
    ( string_concat("not", Name, Token) -> true ; Name = Token ),
    \+ ( member(Reading, [Token, Name]), string_concat(Reading, "(", Start), is_known(Statements, Start) ).

is_known(_, Start) :- vocabulary(Names), memberchk(Start, Names).
is_known(Statements, Start) :- member(statement(_, Words), Statements), string_concat(Start, _, Words).

% One that numbers the clauses, or wants a literal in some clause, is about the whole program.
about_a_clause(statement(_, Words)) :-
    vocabulary(Names),
    once(( member(Name, Names), mentions(Words, Name) )),
    \+ ( member(Name2, Names),
         (   between(0, 9, Digit), string_concat(Name2, Digit, Part)
         ;   atomics_to_string(["not", Name2, "_"], Part)
         ),
         mentions(Words, Part) ).

unhonored(_, Statements, Ignored, Note) :-
    member(statement(Line, Words), Ignored),
    (   foreign_atom(Statements, statement(Line, Words), Name)
    ->  format(string(Why), "nothing defines ~w", [Name])
    ;   Why = "it is not about one clause"
    ),
    format(string(Note), "bias.pl, line ~d: this constraint is not honored, since ~w.", [Line, Why]).
unhonored(Directives, Statements, _, Note) :-
    setof(Name/Arity, Atom^( member(Atom, Directives), functor(Atom, Name, Arity) ), Indicators),
    member(Name/Arity, Indicators),
    \+ honored(Name/Arity),
    \+ ( member(statement(_, Words), Statements),
         sub_string(Words, _, _, After, ":-"), sub_string(Words, _, After, 0, Body), mentions(Body, Name) ),
    format(string(Note), "bias.pl: ~w is not honored.", [Name/Arity]).

%   var_counts(+Rules, +Directives, +Constraints, -Counts, -Lines)
%   Each constraint is tried on clauses with 0, 1, 2... variables of one type. Lines are those not summed up in Counts.
var_counts(Rules, Directives, Constraints, Counts, Lines) :-
    partition(counts_variables, Constraints, Counting, Others),
    findall(Type, ( member(type(_, Tuple), Directives), comma_list(Tuple, Types), member(Type, Types) ), All),
    sort(All, Known),
    findall(Fact, ( Counting \== [], member(Type, Known), probe(Type, Fact) ), Probes),
    breaks(Rules, Probes, Breaks),
    convlist(as_range(Known, Breaks), Counting, Ranges),
    findall(Line, ( ( member(statement(Line, _), Others) ; member(statement(Line, _), Counting) ),
                    \+ memberchk(Line-_, Ranges) ), Lines),
    findall(Type-(Min-Max),
            ( bagof(Range, Line^member(Line-(Type-Range), Ranges), Same), foldl(overlap, Same, 0-inf, Min-Max) ),
            Counts).

counts_variables(statement(_, Words)) :-
    mentions(Words, "#count"), mentions(Words, "var_type("),
    \+ mentions(Words, "_literal("), \+ mentions(Words, "body_size(").

probe(Type, Fact) :-
    most_counted(Most),
    between(0, Most, Count),
    (   Fact = cellogic_candidate(probe(Type, Count))
    ;   between(1, Count, Variable), Fact = cellogic_variable(probe(Type, Count), Variable, Type)
    ).

as_range(Types, Breaks, statement(Line, _), Line-(Type-(Min-Max))) :-
    most_counted(Most),
    findall(Each-Counts,
            ( member(Each, Types),
              findall(Count, ( between(0, Most, Count),
                               \+ memberchk(cellogic_breaks(probe(Each, Count), Line), Breaks) ), Counts),
              Counts \== [], \+ numlist(0, Most, Counts) ),
            [Type-[Min|Rest]]),
    last([Min|Rest], Last),
    numlist(Min, Last, [Min|Rest]),
    ( Last == Most -> Max = inf ; Max = Last ).

overlap(Min1-Max1, Min2-Max2, Min-Max) :-
    Min is max(Min1, Min2),
    ( Max1 == inf -> Max = Max2 ; Max2 == inf -> Max = Max1 ; Max is min(Max1, Max2) ).

breaks(_, [], []) :- !.
breaks(Rules, Facts, Breaks) :-
    clingo(['learn/constraints'], Facts, [rules(Rules), arguments(['--enum-mode=brave', '--models=0'])], Breaks).

%!  allowed(+Task, +Clauses, -Allowed) is det.
%   Allowed are the Clauses that break none of the bias's constraints, other than those in `var_counts`.
allowed(Task, Clauses, Allowed) :-
    (   get_dict(constraints, Task, constraints(Rules, Lines, _))
    ->  findall(Fact, task_fact(Task, Clauses, Fact), Facts),
        breaks(Rules, Facts, Breaks),
        findall(Clause, ( nth1(Number, Clauses, Clause), keeps_to(Lines, Breaks, Number) ), Allowed)
    ;   Allowed = Clauses
    ).

%!  usable_predicates(+Task, -Preds) is det.
%   Preds is Task's body, less the predicates that a constraint bans from its clauses. A search keeps one of the
%   literals that do the same on the examples, and that must not be a banned one.
usable_predicates(Task, Preds) :-
    task{head: pred(Target, Places, _, _), body: Body, constraints: Constraints} :< Task,
    (   Constraints = constraints(Rules, _, [Ban|Bans]), \+ get_dict(invention, Task, true)
    ->  functor(Head, Target, Places),
        findall((Head :- Goal), ( member(pred(Name, Arity, _, _), Body), functor(Goal, Name, Arity) ), Probes),
        findall(Fact, task_fact(Task, Probes, Fact), Facts),
        breaks(Rules, Facts, Breaks),
        findall(Pred, ( nth1(Number, Body, Pred), keeps_to([Ban|Bans], Breaks, Number) ), Preds)
    ;   Preds = Body
    ).

keeps_to(Lines, Breaks, Number) :- \+ ( member(Line, Lines), memberchk(cellogic_breaks(Number, Line), Breaks) ).

task_fact(Task, Clauses, Fact) :-
    task{head: Head, body: Body} :< Task,
    nth1(Number, Clauses, Clause),
    clause_fact([Head|Body], Number, Clause, Fact).

clause_fact(_, Number, _, cellogic_candidate(Number)).
clause_fact(Preds, Number, Clause, Fact) :-
    ( Clause = (Head :- Body) -> comma_list(Body, Goals) ; Head = Clause, Goals = [] ),
    numbervars(Clause, 0, _),
    nth1(Place, [Head|Goals], Literal),
    Literal =.. [Name|Arguments],
    length(Arguments, Arity),
    (   member(pred(Name, Arity, Types, _), Preds)
    ->  (   ( Place == 1 -> Side = head ; Side = body ),
            nested(Arguments, List),
            Fact = cellogic_literal(Number, Side, Name, Arity, Place, List)
        ;   nth1(Position, Arguments, '$VAR'(Variable)),
            nth1(Position, Types, Type),
            Fact = cellogic_variable(Number, Variable, Type)
        )
    ).

nested([], nil).
nested([Argument|Arguments], l(Item, List)) :-
    ( Argument = '$VAR'(Item) -> true ; Item = constant ),
    nested(Arguments, List).
