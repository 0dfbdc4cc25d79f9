% Fill the slots of a template with well-typed things that have all the relations it needs. Each model is one way.
%
% The templates:
%   template(Template).
%   slot(Template, Slot, Type, Table): the slot takes a vector. Slots of one Table share a band.
%   needs(Template, Need, Relation).   argument(Template, Need, Position, Slot).
% The workbook, where a thing is a vector or a constant:
%   vector(Vector, Band).   type(Vector, Type).   target(Vector).   input(Vector).
%   fact(Relation, Fact).   member(Fact, Position, Thing).
#defined template/1. #defined slot/4. #defined needs/3. #defined argument/4.
#defined vector/2. #defined type/2. #defined target/1. #defined input/1. #defined fact/2. #defined member/3.

% Types. A fact is of no use if it would put a vector in a slot that cannot take it.
takes(Template, "target", Vector) :- slot(Template, "target", Type, _), type(Vector, Type), target(Vector).
takes(Template, Slot, Vector) :- slot(Template, Slot, Type, _), Slot != "target", type(Vector, Type), input(Vector).
unfit(Template, Need, Fact) :-
    needs(Template, Need, Relation), fact(Relation, Fact), argument(Template, Need, Position, Slot),
    slot(Template, Slot, _, _), member(Fact, Position, Thing), not takes(Template, Slot, Thing).

% Choose a template, and a fact for each need. The solver joins them, so the grounding only grows with
% needs * facts + slots * vectors, and never with the number of assignments.
{ use(Template) : template(Template) } = 1.
{ meets(Template, Need, Fact) : fact(Relation, Fact), not unfit(Template, Need, Fact) } = 1 :-
    use(Template), needs(Template, Need, Relation).
assign(Slot, Thing) :-
    meets(Template, Need, Fact), argument(Template, Need, Position, Slot), member(Fact, Position, Thing).

% A slot that no need speaks of takes any vector of its type.
{ assign(Slot, Vector) : takes(Template, Slot, Vector) } = 1 :-
    use(Template), slot(Template, Slot, _, _), not argument(Template, _, _, Slot).

% The facts agree on each slot, the slots of a table lie in one band, and no formula reads its own target.
name(Slot) :- argument(_, _, _, Slot).
:- name(Slot), 2 { assign(Slot, _) }.
placed(Slot, Band) :- assign(Slot, Vector), vector(Vector, Band).
lies(Table, Band) :- use(Template), slot(Template, Slot, _, Table), placed(Slot, Band).
:- slot(_, _, _, Table), 2 { lies(Table, _) }.
:- assign("target", Vector), assign(Slot, Vector), Slot != "target".

#show use/1. #show assign/2.
