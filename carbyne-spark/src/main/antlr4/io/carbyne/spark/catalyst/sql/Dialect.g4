// The statements that Spark's own grammar lacks.
grammar Dialect;

options { caseInsensitive = true; }

@lexer::members {
  /** Whether the quote just read closes '\' at the end of an option. */
  private boolean endsOption() {
    int ahead = 1;
    while (_input.LA(ahead) > 0 && Character.isWhitespace(_input.LA(ahead))) {
      ahead++;
    }
    return _input.LA(ahead) == ',' || _input.LA(ahead) == ')';
  }

  private boolean isAfterLoneBackslash() {
    return _input.index() - _tokenStartCharIndex == 3 && endsOption();
  }

  /** Remarks nest, as in Spark. A recursive rule would take time and stack without bound. */
  private void endRemark() {
    int depth = 1;
    while (depth > 0 && _input.LA(1) != EOF) {
      boolean opens = _input.LA(1) == '/' && _input.LA(2) == '*' && _input.LA(3) != '+';
      if (opens || (_input.LA(1) == '*' && _input.LA(2) == '/')) {
        depth += opens ? 1 : -1;
        getInterpreter().consume(_input);
      }
      getInterpreter().consume(_input);
    }
    if (depth == 0) {
      skip();
    } else {
      takeRest("/*");
    }
  }

  /** What is never closed runs to the end, or each later opening would be followed that far too. */
  private void takeRest(String opening) {
    while (_input.LA(1) != EOF) {
      getInterpreter().consume(_input);
    }
    setText(opening);
  }
}

script : statement ';'* EOF ;

statement
    : LOAD DATA LOCAL? INPATH text OVERWRITE? INTO TABLE name partition? (OPTIONS pairs)? # load
    | SHOW HISTORY? SEGMENTS (FOR | ON) TABLE? name (LIMIT NUMBER)? (AS query)?           # showSegments
    | DELETE FROM TABLE name WHERE SEGMENT '.' ID IN '(' constant (',' constant)* ')'     # deleteByIds
    | DELETE FROM TABLE name WHERE SEGMENT '.' STARTTIME BEFORE text                      # deleteByTime
    | (DESC | DESCRIBE) HISTORY name (LIMIT NUMBER)?                                      # history
    | (DESC | DESCRIBE) DETAIL name                                                       # detail
    | EXPLAIN ADVICE query                                                                # advice
    | RESTORE TABLE? name TO? (VERSION AS OF constant | TIMESTAMP AS OF text)             # restore
    | ALTER TABLE name COMPACT text (WHERE SEGMENT '.' ID IN '(' constant (',' constant)* ')')? # compact
    | CLEAN FILES FOR TABLE name (OPTIONS pairs)?                                         # clean
    | OPTIMIZE name (WHERE query)?                                                        # optimize
    | VACUUM name (RETAIN NUMBER HOURS)? (DRY RUN)?                                       # vacuum
    | ALTER TABLE name CHANGE COLUMN? name newName=word type (COMMENT text)?
      (FIRST | AFTER after=word)?                      # change
    | ALTER TABLE name ADD (COLUMN | COLUMNS) group TBLPROPERTIES pairs                   # addColumns
    | ALTER TABLE name CREATE TAG (IF NOT EXISTS)? tag=word (AS OF VERSION constant)?     # createTag
    | ALTER TABLE name DROP TAG (IF EXISTS)? tag=word                                     # dropTag
    | dataMapStatement                                                                    # dataMap
    | dropStatement                                                                       # dropped
    | streamStatement                                                                     # stream
    ;

dataMapStatement
    : CREATE DATAMAP (IF NOT EXISTS)? own=name onTable? USING text deferral? (DMPROPERTIES pairs)? (AS query)?
    | CREATE INDEX (IF NOT EXISTS)? own=name onTable
      (words AS (text | kind=word) | USING (text | kind=word) words) deferral? ((PROPERTIES | OPTIONS) pairs)?
    | CREATE MATERIALIZED VIEW (IF NOT EXISTS)? own=name deferral? (PROPERTIES pairs)? AS query
    | (REBUILD | REFRESH) (DATAMAP | INDEX | MATERIALIZED VIEW) own=name onTable?
    | DROP (DATAMAP | INDEX | MATERIALIZED VIEW) (IF EXISTS)? own=name onTable?
    | SHOW (DATAMAP | DATAMAPS | INDEX | INDEXES | MATERIALIZED VIEWS) onTable?
    ;
streamStatement
    : CREATE STREAM (IF NOT EXISTS)? word onTable (STMPROPERTIES pairs)? AS query
    | DROP STREAM (IF EXISTS)? word onTable?
    | SHOW STREAMS onTable?
    | STOP STREAMS onTable
    | ALTER TABLE name FINISH STREAMING
    ;
dropStatement
    : UNDROP TABLE name (WITH ID text)?
    | PURGE DROPPED TABLE name (WITH ID text)?
    | SHOW DROPPED TABLES ((IN | FROM) name)?
    ;
onTable : ON TABLE? name ;
deferral : WITH DEFERRED (REBUILD | REFRESH) ;
words : '(' word (',' word)* ')' ;
query : ~';'+ ;

partition : PARTITION '(' level (',' level)* ')' ;
level : word ('=' (NULL | (DATE | TIMESTAMP)? constant))? ;
pairs : '(' pair (',' pair)* ')' ;
pair : (text | name) '=' constant ;

// Spark parses what these match.
type : word (group | angles)? ;
angles : '<' (angles | ~('<' | '>'))* '>' ;
group : '(' (group | ~('(' | ')'))* ')' ;

name : word ('.' word)* ;
constant : text | '-'? NUMBER | TRUE | FALSE ;
text : TEXT | BACKSLASH ;

word
    : WORD | QUOTED_WORD | ADVICE | DETAIL | EXPLAIN
    | ADD | AFTER | FIRST | ALTER | AS | BEFORE | BY | CHANGE | COLUMN | COLUMNS | COMMENT | CREATE
    | DATA | DATE | DELETE | DESC | DESCRIBE | FALSE | FOR | FROM | HISTORY | ID | IN | INPATH | INTO
    | LIMIT | LOAD | LOCAL | OF | ON | OPTIONS | OVERWRITE | PARTITION | RESTORE | SEGMENT | SEGMENTS
    | SHOW | STARTTIME | STORED | TABLE | TBLPROPERTIES | TIMESTAMP | TO | TRUE | VERSION | WHERE
    | DATAMAP | DATAMAPS | DEFERRED | DMPROPERTIES | DROP | EXISTS | IF | INDEX | INDEXES | MATERIALIZED | NOT
    | DROPPED | PURGE | TABLES | UNDROP
    | PROPERTIES | REBUILD | REFRESH | TAG | USING | VIEW | VIEWS | WITH
    | CLEAN | COMPACT | FILES | UPDATE | FINISH | STMPROPERTIES | STOP | STREAM | STREAMING | STREAMS
    | DRY | HOURS | OPTIMIZE | RETAIN | RUN | VACUUM
    ;

ADD : 'ADD' ;
ADVICE : 'ADVICE' ;
AFTER : 'AFTER' ;
ALTER : 'ALTER' ;
AS : 'AS' ;
BEFORE : 'BEFORE' ;
BY : 'BY' ;
CHANGE : 'CHANGE' ;
CLEAN : 'CLEAN' ;
COLUMN : 'COLUMN' ;
COLUMNS : 'COLUMNS' ;
COMMENT : 'COMMENT' ;
COMPACT : 'COMPACT' ;
CREATE : 'CREATE' ;
DATA : 'DATA' ;
DATAMAP : 'DATAMAP' ;
DATAMAPS : 'DATAMAPS' ;
DATE : 'DATE' ;
DEFERRED : 'DEFERRED' ;
DELETE : 'DELETE' ;
DESC : 'DESC' ;
DESCRIBE : 'DESCRIBE' ;
DETAIL : 'DETAIL' ;
DMPROPERTIES : 'DMPROPERTIES' ;
DROP : 'DROP' ;
DROPPED : 'DROPPED' ;
DRY : 'DRY' ;
EXISTS : 'EXISTS' ;
EXPLAIN : 'EXPLAIN' ;
FALSE : 'FALSE' ;
FILES : 'FILES' ;
FINISH : 'FINISH' ;
FIRST : 'FIRST' ;
FOR : 'FOR' ;
FROM : 'FROM' ;
HISTORY : 'HISTORY' ;
HOURS : 'HOURS' ;
ID : 'ID' ;
IF : 'IF' ;
IN : 'IN' ;
INDEX : 'INDEX' ;
INDEXES : 'INDEXES' ;
INPATH : 'INPATH' ;
INTO : 'INTO' ;
LIMIT : 'LIMIT' ;
LOAD : 'LOAD' ;
LOCAL : 'LOCAL' ;
MATERIALIZED : 'MATERIALIZED' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
OF : 'OF' ;
ON : 'ON' ;
OPTIMIZE : 'OPTIMIZE' ;
OPTIONS : 'OPTIONS' ;
OVERWRITE : 'OVERWRITE' ;
PARTITION : 'PARTITION' ;
PROPERTIES : 'PROPERTIES' ;
PURGE : 'PURGE' ;
REBUILD : 'REBUILD' ;
REFRESH : 'REFRESH' ;
RESTORE : 'RESTORE' ;
RETAIN : 'RETAIN' ;
RUN : 'RUN' ;
SEGMENT : 'SEGMENT' ;
SEGMENTS : 'SEGMENTS' ;
SHOW : 'SHOW' ;
STARTTIME : 'STARTTIME' ;
STMPROPERTIES : 'STMPROPERTIES' ;
STOP : 'STOP' ;
STORED : 'STORED' ;
STREAM : 'STREAM' ;
STREAMING : 'STREAMING' ;
STREAMS : 'STREAMS' ;
TABLE : 'TABLE' ;
TABLES : 'TABLES' ;
TAG : 'TAG' ;
TBLPROPERTIES : 'TBLPROPERTIES' ;
TIMESTAMP : 'TIMESTAMP' ;
TO : 'TO' ;
TRUE : 'TRUE' ;
UNDROP : 'UNDROP' ;
UPDATE : 'UPDATE' ;
USING : 'USING' ;
VACUUM : 'VACUUM' ;
VERSION : 'VERSION' ;
VIEW : 'VIEW' ;
VIEWS : 'VIEWS' ;
WHERE : 'WHERE' ;
WITH : 'WITH' ;

BACKSLASH : ('\'\\\'' | '"\\"') {endsOption()}? ;
TEXT
    : '\'' (~['\\] | '\\' . {!isAfterLoneBackslash() || _input.LA(-1) != '\''}? | '\'\'')* '\''
    | '"' (~["\\] | '\\' . {!isAfterLoneBackslash() || _input.LA(-1) != '"'}? | '""')* '"'
    ;
NUMBER : [0-9]+ ('.' [0-9]+)? ;
WORD : [A-Z0-9_]+ ;
QUOTED_WORD : '`' (~'`' | '``')* '`' ;
SKIPPED : ([ \t\r\n\u00A0]+ | '--' ~[\r\n]*) -> skip ;
REMARK : '/*' {endRemark();} ;
UNCLOSED : ['"`] {takeRest(getText());} ;
OTHER : . ;
