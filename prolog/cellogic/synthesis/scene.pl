:- module(cellogic_scene,
          [ make_scene/5,               % +Bias, +Examples, +Wanted, +Probes, -Scene
            part_of_scene/4,            % +Scene, +ExampleMarks, +ProbeMarks, -Part
            marked/3,                   % +Marks, +Items, -Kept
            scene_bias/2,
            scene_examples/2,
            scene_probes/2,
            scene_entries/2,
            scene_view/2,
            scene_texts/2,
            scene_wanted/2
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, memberchk/2, same_length/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(library(record), [(record)/1, op(_, _, record)]).
:- use_module(bias, [bias_options/2]).
:- use_module(closure, [closure/4]).

/** <module> The rows that a goal is about, and all that is known of them

A scene has the inputs of some examples, and of a few rows with no example, the
*probes*, on which programs are compared. Its view is what the background
knowledge sees, and holds the table of solved subgoals.
*/

:- record scene(bias, examples, probes, entries, view, texts, wanted).

%!  make_scene(+Bias, +Examples, +Wanted, +Probes, -Scene) is det.

make_scene(Bias, Examples, Wanted, Probes, Scene) :-
    append(Examples, Probes, Inputs),
    closure(Bias, Inputs, Wanted, Entries),
    scene_of(Bias, Examples, Probes, Entries, Wanted, Scene).

%!  part_of_scene(+Scene, +ExampleMarks, +ProbeMarks, -Part) is det.
%
%   Part has the rows that are marked `true`. Nothing is computed again.

part_of_scene(scene(Bias, Examples0, Probes0, Entries0, _, _, _), ExampleMarks, ProbeMarks, Part) :-
    marked(ExampleMarks, Examples0, Examples),
    marked(ProbeMarks, Probes0, Probes),
    append(ExampleMarks, ProbeMarks, Marks),
    trie_new(Seen),
    findall(entry(Type, Cost, Program, Values),
            ( member(entry(Type, Cost, Program, Every), Entries0),
              marked(Marks, Every, Values),
              trie_insert(Seen, Type-Values) ),
            Entries),
    scene_of(Bias, Examples, Probes, Entries, in_part, Part).

%!  marked(+Marks, +Items, -Kept) is det.

marked([], [], []).
marked([Mark|Marks], [Item|Items], Kept) :-
    (   Mark == true -> Kept = [Item|More] ; Kept = More ),
    marked(Marks, Items, More).

scene_of(Bias, Examples, Probes, Entries, Wanted, Scene) :-
    Scene = scene(Bias, Examples, Probes, Entries, view(Table, Pool, Options), Texts, Wanted),
    findall(Type-source(Cost, Program, Values, Others),
            ( member(entry(Type, Cost, Program, Every), Entries),
              same_length(Examples, Values),
              append(Values, Others, Every),
              \+ memberchk(none, Values) ),
            Typed),
    sort(1, @=<, Typed, Sorted),
    group_pairs_by_key(Sorted, Pool),
    (   memberchk(text-Sources, Pool) -> maplist(by_initial, Sources, Texts) ; Texts = [] ),
    trie_new(Table),
    bias_options(Bias, Options).

% Nearly every known text is ruled out as the next piece by its first letter.
by_initial(Source, Initial-Source) :-
    arg(3, Source, [Text|_]),
    (   sub_string(Text, 0, 1, _, First) -> string_lower(First, Initial) ; Initial = "" ).
