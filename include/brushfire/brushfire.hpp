// The whole library.
#pragma once

#include "brushfire/array.hpp"
#include "brushfire/cpu.hpp"
#include "brushfire/errors.hpp"
#include "brushfire/escape.hpp"
#include "brushfire/field.hpp"
#include "brushfire/files.hpp"
#include "brushfire/graph.hpp"
#include "brushfire/grid.hpp"
#include "brushfire/moves.hpp"
#include "brushfire/picture.hpp"
#include "brushfire/problems.hpp"
#include "brushfire/search.hpp"
#include "brushfire/states.hpp"
#include "brushfire/trace.hpp"
