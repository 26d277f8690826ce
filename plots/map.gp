# The error as a colour over |x| and a parameter. Reads: data (log2 x, the two edges of a band of
# the parameter, log10 error), its first value and their count, and the window of binades.gp.
load 'plots/binades.gp'
unset grid
set rmargin at screen 1 - 76.0 / width
set yrange [first - 0.5 : first + count - 0.5]
set ytics 2**ceil(log(count / 8.0 + 0.9) / log(2))
set label 1 "parameter"

set palette defined (0 "#fff7ec", 1 "#fdbb84", 2 "#d7301f", 3 "#4a0000") maxcolors 48
set cbrange [low : high]
set cbtics ()
do for [n = first_multiple(low, step) : high : step] { set cbtics add (power(n) n) }
set colorbox noborder

plot data using 1:2:1:($1 + 1):2:3:4 with boxxyerror linecolor palette fillstyle solid border
