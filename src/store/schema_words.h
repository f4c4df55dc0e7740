/* The catalogue's tables of words, for schema.c alone.
 *
 * label, mention and tag hold what was read or given. card, category and words are derived from
 * them and from the files' names, by cards.c; triggers note which items are due. */
#pragma once

#include "store/fulltext.h"

static const char word_tables[] =
    "CREATE TABLE label("
    " item INTEGER REFERENCES item ON DELETE CASCADE,"
    " n INTEGER,"
    " source INTEGER NOT NULL," /* lk_source */
    " text TEXT NOT NULL,"
    " PRIMARY KEY(item, n)) WITHOUT ROWID;"

    /* The pages and sidecars that have been read as they are now. */
    "CREATE TABLE companion(file INTEGER PRIMARY KEY REFERENCES file ON DELETE CASCADE);"
    "CREATE INDEX file_foreign ON file(id) WHERE state = 4;"

    "CREATE TABLE mention("
    " file INTEGER NOT NULL REFERENCES file ON DELETE CASCADE,"
    " target TEXT NOT NULL,"   /* a picture's absolute name, perhaps less its extension */
    " field INTEGER NOT NULL," /* as in text/labels.h */
    " distance INTEGER NOT NULL,"
    " text TEXT NOT NULL);"
    "CREATE INDEX mention_file ON mention(file);"
    "CREATE INDEX mention_target ON mention(target);"

    "CREATE TABLE tag("
    " item INTEGER REFERENCES item ON DELETE CASCADE,"
    " key TEXT," /* the text, whatever its case */
    " user TEXT COLLATE NOCASE,"
    " text TEXT NOT NULL,"
    " name TEXT," /* a file of the item then, for when it has none; NULL once handed on */
    " PRIMARY KEY(item, key, user)) WITHOUT ROWID;"
    "CREATE INDEX tag_name ON tag(name);"

    "CREATE TABLE card("
    " item INTEGER PRIMARY KEY," /* each that is shown */
    " date INTEGER NOT NULL,"
    " camera TEXT,"
    " rating INTEGER NOT NULL);"
    "CREATE INDEX card_date ON card(date DESC);"

    "CREATE TABLE category("
    " key TEXT,"
    " item INTEGER,"
    " text TEXT NOT NULL,"
    " folder INTEGER NOT NULL, keyword INTEGER NOT NULL, tag INTEGER NOT NULL," /* 0 or 1 */
    " PRIMARY KEY(key, item)) WITHOUT ROWID;"
    "CREATE INDEX category_item ON category(item);"

    /* How many items each category has, and how many of them from each source. */
    "CREATE TABLE tally("
    " key TEXT PRIMARY KEY,"
    " text TEXT NOT NULL,"
    " items INTEGER NOT NULL, folders INTEGER NOT NULL, keywords INTEGER NOT NULL,"
    " tags INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TRIGGER category_added AFTER INSERT ON category BEGIN"
    " INSERT INTO tally VALUES (new.key, new.text, 1, new.folder, new.keyword, new.tag)"
    " ON CONFLICT DO UPDATE SET text = min(text, new.text),"
    " items = items + 1, folders = folders + new.folder,"
    " keywords = keywords + new.keyword, tags = tags + new.tag; END;"
    "CREATE TRIGGER category_changed AFTER UPDATE ON category BEGIN"
    " UPDATE tally SET folders = folders + new.folder - old.folder,"
    " keywords = keywords + new.keyword - old.keyword, tags = tags + new.tag - old.tag"
    " WHERE key = new.key; END;"
    "CREATE TRIGGER category_removed AFTER DELETE ON category BEGIN"
    " UPDATE tally SET items = items - 1, folders = folders - old.folder,"
    " keywords = keywords - old.keyword, tags = tags - old.tag WHERE key = old.key;"
    " DELETE FROM tally WHERE key = old.key AND items = 0; END;"

    "CREATE VIRTUAL TABLE words USING fts5(" LK_WORD_COLUMNS ","
    " tokenize = 'porter ascii', columnsize = 0);"

    "CREATE TABLE due(item INTEGER);"
    "CREATE TABLE due_target(target TEXT);"
    "CREATE TRIGGER due_file_added AFTER INSERT ON file WHEN new.state <= 1 BEGIN"
    " INSERT INTO due VALUES (new.item); END;"
    "CREATE TRIGGER due_file_removed AFTER DELETE ON file WHEN old.state <= 1 BEGIN"
    " INSERT INTO due VALUES (old.item); END;"
    "CREATE TRIGGER due_file_changed AFTER UPDATE ON file"
    " WHEN (old.state <= 1, old.item, old.folder, old.path, old.mtime)"
    "  IS NOT (new.state <= 1, new.item, new.folder, new.path, new.mtime) BEGIN"
    " INSERT INTO due VALUES (old.item), (new.item); END;"
    "CREATE TRIGGER due_companion_changed AFTER UPDATE ON file WHEN old.state = 4 BEGIN"
    " DELETE FROM companion WHERE file = old.id;"
    " DELETE FROM mention WHERE file = old.id AND new.state != 4; END;"
    "CREATE TRIGGER due_folder_moved AFTER UPDATE ON folder WHEN old.path != new.path BEGIN"
    " INSERT INTO due SELECT item FROM file WHERE folder = old.id;"
    " DELETE FROM companion WHERE file IN (SELECT id FROM file WHERE folder = old.id); END;"
    "CREATE TRIGGER due_mention_added AFTER INSERT ON mention BEGIN"
    " INSERT INTO due_target VALUES (new.target); END;"
    "CREATE TRIGGER due_mention_removed AFTER DELETE ON mention BEGIN"
    " INSERT INTO due_target VALUES (old.target); END;"
    "CREATE TRIGGER due_tag_added AFTER INSERT ON tag BEGIN"
    " INSERT INTO due VALUES (new.item); END;"
    "CREATE TRIGGER due_tag_removed AFTER DELETE ON tag BEGIN"
    " INSERT INTO due VALUES (old.item); END;";
