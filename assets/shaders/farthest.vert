#include "backdrop.vert"
