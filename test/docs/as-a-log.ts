/** Imported first, so that reports have no colour and no line breaks of the terminal that writes the docs. */

process.env.TERM = "dumb";
