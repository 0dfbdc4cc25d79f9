% Step 1 (wrangle):
%   1. Take the first row as the header.
%   2. Make a row of each value in every column but "Flavor" (one for each month).
% Step 2 (transform): Fill Label with Flavor in capitals.

cellogic_model(recipe, 1).
recipe_step(wrangle, reads(''), makes(tidy)).
sheet(june).
header(flavor).
step(set_header(1)).
step(fold_columns(all_but([named("Flavor")]), month)).
recipe_step(transform, reads(tidy), makes('')).
source(table(tidy, header, [column('Flavor', text), column(month, text), column(value, integer), column('Label', text)])).
typed([]).
fill('Label', text, skip_blanks, ['Flavor'], chain(column(1), upper_case)).
