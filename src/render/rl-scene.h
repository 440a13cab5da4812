/* A picture as a short list of shapes, in logical pixels of 1/96 inch. The screen, PNG, SVG and PDF
 * are all painted from it. A scene stays on the thread that made it. */
#pragma once

#include "render/rl-pattern.h"

#include <pango/pangocairo.h>

typedef struct {
    double x, y;
} RlPoint;

typedef struct {
    double x, y, width, height;
} RlRect;

static inline gboolean rl_rect_contains(RlRect rect, double x, double y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

typedef enum {
    RL_SCENE_RECT,
    RL_SCENE_LINE,
    RL_SCENE_TRIANGLE,
    RL_SCENE_TEXT,
    RL_SCENE_RASTER,
    RL_SCENE_GROUP,
    RL_SCENE_GROUP_END,
} RlSceneKind;

typedef enum {
    RL_TEXT_CENTER = 1 << 0, /* Without either, the text starts at its point. */
    RL_TEXT_END = 1 << 1,
    RL_TEXT_BOLD = 1 << 2,
    RL_TEXT_TITLE = 1 << 3,   /* Larger. */
    RL_TEXT_UPRIGHT = 1 << 4, /* Reads from bottom to top. */
    RL_TEXT_SMALL = 1 << 5,
} RlTextStyle;

typedef struct {
    RlSceneKind kind;
    RlColor color;
    RlRect
        rect; /* Of a rectangle or a raster; a group's clip, if it has a width; a name's state. */
    RlPoint points[3]; /* Of a line or a triangle; a text's point, halfway up its capitals. */
    double size;       /* A line's width, or a rectangle's corner radius. */
    gboolean is_dashed;
    RlTextStyle style;
    const char *text; /* Valid UTF-8; a group's name. */
    cairo_surface_t *raster;
} RlSceneItem;

typedef struct {
    double width, height;
    double scale; /* Device pixels in a logical one. */
    double font_size;
    GArray *items;
    GStringChunk *texts;
    PangoContext *context;
    GHashTable *layouts;
    gboolean has_patterns; /* The pixels of its rasters are fills. */
} RlScene;

RlScene *rl_scene_new(double width, double height, double scale, const char *font_family,
                      double font_size);
void rl_scene_free(RlScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlScene, rl_scene_free)

/* Each returns the item, which is valid until the next is added. */
RlSceneItem *rl_scene_add_rect(RlScene *scene, RlRect rect, RlColor color);
RlSceneItem *rl_scene_add_line(RlScene *scene, RlPoint from, RlPoint to, double width,
                               RlColor color);
RlSceneItem *rl_scene_add_triangle(RlScene *scene, RlPoint a, RlPoint b, RlPoint c, RlColor color);
RlSceneItem *rl_scene_add_text(RlScene *scene, RlPoint at, const char *text, RlTextStyle style,
                               RlColor color);

/* A border that lies inside the rectangle. */
void rl_scene_add_outline(RlScene *scene, RlRect rect, double width, RlColor color);

/* A rectangle on device pixels, with the fill's pattern and, unless it is 0, a hairline border. */
void rl_scene_add_fill(RlScene *scene, RlRect rect, RlColor fill, RlColor border);

/* Takes an opaque image surface with one pixel for each device pixel of the rectangle. */
void rl_scene_add_raster(RlScene *scene, RlRect rect, cairo_surface_t *raster);

/* Where a raster lies, in the page's device pixels. */
cairo_rectangle_int_t rl_scene_get_raster_box(const RlScene *scene, const RlSceneItem *item);

/* The name is a static word. The clip may be NULL. */
void rl_scene_begin_group(RlScene *scene, const char *name, const RlRect *clip);
void rl_scene_end_group(RlScene *scene);

/* The nearest device pixel's edge. */
double rl_scene_snap(const RlScene *scene, double position);

/* The rectangle between four edges, each snapped. */
RlRect rl_scene_snap_box(const RlScene *scene, double left, double top, double right,
                         double bottom);

/* The thinnest line that is whole device pixels, at least 0.5 pt and about a logical pixel. */
double rl_scene_get_hairline(const RlScene *scene);

double rl_scene_get_font_size(const RlScene *scene, RlTextStyle style);

/* How far the baseline lies below a text's point. */
double rl_scene_get_baseline(const RlScene *scene, RlTextStyle style);

/* Laid out once per scene, and lent. */
PangoLayout *rl_scene_get_layout(RlScene *scene, const char *text, RlTextStyle style);
double rl_scene_measure(RlScene *scene, const char *text, RlTextStyle style);

/* The text, cut with an ellipsis if need be; NULL if too little of it fits to be of use. */
char *rl_scene_dup_fitted(RlScene *scene, const char *text, RlTextStyle style, double width);

/* The same, cut in the middle. */
char *rl_scene_dup_abridged(RlScene *scene, const char *text, RlTextStyle style, double width);

/* Attributes that keep a line from breaking between a number and the word that it goes with. */
PangoAttrList *rl_scene_new_unit_ties(const char *text);

/* The text broken into at most max_lines lines, the last one cut if need be. */
GStrv rl_scene_dup_wrapped(RlScene *scene, const char *text, RlTextStyle style, double width,
                           guint max_lines);
